"""Shortens sentences by deletion: the scores and the exact search."""
