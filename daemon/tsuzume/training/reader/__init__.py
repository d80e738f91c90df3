"""Trains the reader: a pretrained teacher learns trees and captions, and a small student learns to read like it.

This package needs the `train` extra.
"""
