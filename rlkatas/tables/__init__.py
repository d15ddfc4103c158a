"""The transition table: what it holds, how it is built, and the rules that it must obey."""
