"""Files to arrays and back: finding, pairing, reading, checking and writing."""
