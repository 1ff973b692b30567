"""The evaluation of edge maps and masks."""
