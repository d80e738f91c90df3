"""Talks' indexes, made from the journal in a process of their own."""
