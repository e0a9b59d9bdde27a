"""Mirrorball: a verification and reference suite for Disco and the Julia Key Agreement."""
