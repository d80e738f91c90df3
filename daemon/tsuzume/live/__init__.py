"""From utterances to captions and cues. Words and the time go in, events come out, and nothing is awaited."""
