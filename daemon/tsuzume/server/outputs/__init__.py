"""Each output plugin's queue, and the task that delivers it."""
