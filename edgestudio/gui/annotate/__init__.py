"""The panels and tools of Annotate."""
