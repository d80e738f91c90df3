"""Language packs: words, phrases, dependencies and what must stay together."""
