"""The vectors of a pattern: how they are made, and how a target plays them."""
