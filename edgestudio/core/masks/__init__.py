"""Regions: their boundaries, and their overlap."""
