"""Pictures. None of them needs a display."""
