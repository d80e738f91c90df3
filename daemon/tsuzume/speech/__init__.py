"""Streaming speech recognition on Whisper."""
