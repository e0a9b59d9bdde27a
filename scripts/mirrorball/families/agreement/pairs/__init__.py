"""Decides when two runs, the victim's own and another, can have one key."""
