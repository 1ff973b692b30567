"""Review: the errors of a run, and verdicts on them."""
