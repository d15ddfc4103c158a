"""Saved agents: .npz files of arrays and JSON, with no pickle."""
