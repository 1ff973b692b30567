"""Images, annotators, runs and verdicts; evaluating them; the cache; the project file."""
