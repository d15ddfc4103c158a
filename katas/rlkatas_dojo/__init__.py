"""The dojo: katas, their grader, and the commands that learners use."""
