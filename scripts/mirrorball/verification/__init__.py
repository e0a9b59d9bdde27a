"""Proves the core's field arithmetic and ladder in Coq, from its linked bytes."""
