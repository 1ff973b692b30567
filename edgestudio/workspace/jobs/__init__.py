"""Work in the background, and what it keeps current."""
