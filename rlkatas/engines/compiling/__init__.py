"""The only code that imports numba."""
