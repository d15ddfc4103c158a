"""`python -m rlkatas` is the same as `rlkatas`."""

from rlkatas.cli import main

if __name__ == "__main__":
    main()
