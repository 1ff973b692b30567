"""Annotate: drawing and correcting ground truth."""
