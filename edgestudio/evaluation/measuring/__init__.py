"""Lengths, widths and diameters of what a run or an annotator has found, and whether they keep to the limits."""
