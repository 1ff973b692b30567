"""Detectors that are taught from a few annotated photos: on a pretrained network, or as boosted trees."""
