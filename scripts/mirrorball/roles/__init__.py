"""Role programs: what each party does, over one table of primitives, whatever the notation."""
