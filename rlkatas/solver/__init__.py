"""Exact values and optimal policies, computed from a table."""
