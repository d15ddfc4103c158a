"""The public functions and their results. Each command is one of these."""
