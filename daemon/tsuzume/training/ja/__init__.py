"""Training the Japanese models."""
