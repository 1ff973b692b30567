"""The tables that the terminal, the window and the documents share."""
