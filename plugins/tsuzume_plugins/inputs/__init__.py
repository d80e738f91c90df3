"""Recogniser dialects and file formats, each turned into utterances."""
