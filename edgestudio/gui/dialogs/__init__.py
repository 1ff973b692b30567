"""The dialogs, and the commands that open them."""
