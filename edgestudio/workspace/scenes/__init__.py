"""From the image that is selected to the pictures on screen."""
