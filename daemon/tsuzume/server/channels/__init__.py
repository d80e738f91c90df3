"""The daemon's live channels: words go through the pipeline, into the journal, and out."""
