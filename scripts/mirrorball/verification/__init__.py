"""Proves the core's field arithmetic in Coq, from its linked bytes."""
