"""The panels of Review."""
