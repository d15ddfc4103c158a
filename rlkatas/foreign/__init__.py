"""Q-tables and policies in the many forms in which people keep them."""
