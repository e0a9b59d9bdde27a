"""What the families make and play their vectors with."""
