"""Numbers, maps and ground truth, for other programs to read."""
