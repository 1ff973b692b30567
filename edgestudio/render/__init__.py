"""The pixels that the canvas and the reports both show."""
