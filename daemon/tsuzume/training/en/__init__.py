"""Trains the English models."""
