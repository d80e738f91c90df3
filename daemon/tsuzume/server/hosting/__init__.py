"""What a daemon and a relay share: the process, its one port, access, metrics and fan-out."""
