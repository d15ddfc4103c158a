"""Run a learner's file against a kata's checks, and say what went wrong."""
