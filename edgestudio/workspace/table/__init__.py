"""The rows and columns of the image table and of the runs table."""
