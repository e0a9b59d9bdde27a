"""The vectors of a key agreement: how they are made, and how a target plays them."""
