"""Generated scenes with simulated annotators."""
