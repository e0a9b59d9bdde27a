"""Test vectors in the Noise community's JSON layout: their format, making and checking."""
