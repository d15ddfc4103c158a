"""The lab page's calls."""
