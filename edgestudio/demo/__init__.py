"""Generated scenes with simulated annotators, and generated parts to measure."""
