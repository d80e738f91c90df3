"""The pages: their routes, templates, scripts and styles."""
