"""Live broadcast captions, condensed so that people can keep up."""
