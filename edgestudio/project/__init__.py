"""What the user chose and made, its file, and the images and runs that it describes."""
