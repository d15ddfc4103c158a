"""How the built-in environments are drawn. This is kept apart so that their rules stay short."""
