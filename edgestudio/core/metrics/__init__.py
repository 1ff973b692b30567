"""From counts to scores, intervals and kinds of error."""
