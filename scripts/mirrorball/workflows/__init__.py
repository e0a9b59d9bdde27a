"""The work behind each command: its order, its caching, and what runs side by side."""
