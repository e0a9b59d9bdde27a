"""What is particular to analysing the Julia Key Agreement: its claims, attacks and models."""
