"""The open project's live state, undo and background jobs. Signals, no widgets."""
