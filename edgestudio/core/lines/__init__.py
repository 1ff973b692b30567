"""Whole lines from a map or a drawing, and their sizes in pixels."""
