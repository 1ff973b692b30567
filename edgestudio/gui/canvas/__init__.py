"""The picture in the middle of the window, and the tools that act on it."""
