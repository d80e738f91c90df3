"""The pages' templates, scripts and styles, and what turns them into responses."""
