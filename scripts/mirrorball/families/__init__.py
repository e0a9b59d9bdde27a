"""What is particular to one kind of protocol."""
