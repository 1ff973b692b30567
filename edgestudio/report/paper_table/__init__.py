"""The table for the paper, over one data set or several."""
