"""Follows every secret bit through the core, as a user's compiler built it."""
