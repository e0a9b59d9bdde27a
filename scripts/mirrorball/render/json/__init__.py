"""Results for other programs. docs/formats.md describes each."""
