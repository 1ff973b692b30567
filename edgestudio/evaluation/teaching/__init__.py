"""Teaching a detector, and what helps to teach it better: the next photos, and the places for a second look."""
