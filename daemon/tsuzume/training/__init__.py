"""Builds the models from text, treebanks and reference captions."""
