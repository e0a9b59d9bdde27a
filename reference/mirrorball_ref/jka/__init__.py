"""The Julia Key Agreement (Lundberg and Feljan, WiSec 2021) on ristretto255 and Strobe."""
