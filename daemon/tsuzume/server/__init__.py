"""The daemon: sockets, fan-out, access, metrics and pages."""
