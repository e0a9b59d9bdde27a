"""Gathers, ranks and writes out what the auditor's report shows."""
