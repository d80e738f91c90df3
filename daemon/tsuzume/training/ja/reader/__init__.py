"""Trains the reader. This package needs the `train` extra."""
