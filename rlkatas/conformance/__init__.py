"""The rules that every plugin must obey. `check`, the pytest suite and the dojo all use them."""
