"""What the site's web worker runs: rlkatas itself, behind a few calls that give plain data."""
