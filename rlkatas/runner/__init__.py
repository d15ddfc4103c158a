"""The one episode loop, and training and evaluation on top of it."""
