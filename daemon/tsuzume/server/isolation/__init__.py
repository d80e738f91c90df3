"""Runs plugins where one that hangs or fails holds up nothing else."""
