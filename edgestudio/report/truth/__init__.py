"""Truth, written in the formats of the field."""
