"""What standard Noise (revision 34) has in place of Strobe."""
