"""The review of boxes."""
