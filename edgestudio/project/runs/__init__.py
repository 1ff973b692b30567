"""Runs: where their maps come from, and how they are paired with the images."""
