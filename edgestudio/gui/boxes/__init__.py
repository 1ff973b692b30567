"""The panels of a project of boxes."""
