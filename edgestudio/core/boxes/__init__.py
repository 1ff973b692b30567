"""Matching boxes, and their scores."""
