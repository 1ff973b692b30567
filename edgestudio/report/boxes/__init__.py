"""The tables, pictures and report of boxes."""
