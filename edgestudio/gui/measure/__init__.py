"""The panels and tools of Measure."""
