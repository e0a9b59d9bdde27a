"""What is particular to analysing Disco: its claims, its attacks and its models."""
