"""Lines and shapes, and the pixels that they cover."""
