"""From photos to edge maps."""
