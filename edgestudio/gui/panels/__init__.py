"""The panels around the canvas. None of them knows another."""
