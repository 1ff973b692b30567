"""Measurements as tables, as JSON and as the inspection report."""
