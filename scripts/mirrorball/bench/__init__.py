"""What the core costs on each target, beside the best figures known for its peers."""
