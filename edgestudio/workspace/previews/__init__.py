"""What a choice in a dialog would give, before it is taken."""
