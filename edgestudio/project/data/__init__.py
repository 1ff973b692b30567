"""The data set: its images, their ground truth and its classes."""
