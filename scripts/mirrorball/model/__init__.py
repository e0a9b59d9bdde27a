"""Pure values: claims, verdicts, evidence, attack steps, and the evidence rule."""
