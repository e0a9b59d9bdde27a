"""Vectors that a careless implementation gets wrong, derived from the pattern.

Each tests one side against a peer's bytes. Most end with a message that must be refused.
"""
