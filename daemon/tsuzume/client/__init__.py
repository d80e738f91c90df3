"""Clients of a daemon: a producer and a viewer that reconnect by themselves, and the demo."""
