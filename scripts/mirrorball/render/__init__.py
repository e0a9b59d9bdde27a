"""Turns results into output. Nothing here runs a prover, an attack or a target."""
