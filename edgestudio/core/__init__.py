"""Arrays in, arrays out: NMS, thinning, matching, scores, error kinds, detectors and boxes."""
