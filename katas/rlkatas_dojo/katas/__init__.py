"""The built-in katas, a folder each."""
