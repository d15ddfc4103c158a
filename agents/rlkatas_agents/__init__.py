"""The built-in agents. Each file shows one algorithm."""
