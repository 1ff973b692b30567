"""Runs tasks over the images, with progress, cancel and a cache."""
