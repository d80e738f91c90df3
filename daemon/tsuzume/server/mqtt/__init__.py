"""The connection to the broker, and utterances that arrive through it."""
