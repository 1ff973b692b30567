"""The studio: tuning a detector by eye."""
