"""From a map to its matching: NMS, thinning, the matchers and the sweep over thresholds."""
