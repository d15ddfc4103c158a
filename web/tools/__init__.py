"""The steps of build.py. They need only the standard library."""
