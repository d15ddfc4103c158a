"""The dojo page's calls."""
