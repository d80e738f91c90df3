"""Measures captions and indexes against references."""
