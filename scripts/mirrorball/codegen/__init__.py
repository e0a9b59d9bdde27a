"""Writes the C core's assembly, constants and tables."""
