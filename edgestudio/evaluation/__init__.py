"""Scoring a project: tasks, batches, the cache, and what is made of the counts."""
