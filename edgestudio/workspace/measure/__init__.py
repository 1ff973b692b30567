"""Measure: the sizes of what a run or an annotator has found, and pass or fail."""
