"""The images and classes of a project of boxes."""
