"""Gymnasium's interface to a table."""
