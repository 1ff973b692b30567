"""Looks at the files before they are scored, and says what it has found."""
