"""One module for each form of boxes."""
