"""The evaluation of boxes, which shares no result with that of edges."""
