"""A talk's index: its discourse markers, keywords, key sentences and sections."""
