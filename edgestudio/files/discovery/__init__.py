"""Which files there are, and which belong together. Nothing is scored here."""
