"""Many seeded runs over a grid of settings."""
