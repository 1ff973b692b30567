"""The window: it draws the workspace and sends it commands."""
