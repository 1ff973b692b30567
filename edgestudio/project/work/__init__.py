"""What the user has done on the images: drawings, verdicts and tags."""
