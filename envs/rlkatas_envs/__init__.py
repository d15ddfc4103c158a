"""The built-in environments. Each file is the rules of one game."""
