"""The export dialog, and a form for each thing that it sets up."""
