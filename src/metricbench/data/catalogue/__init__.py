"""The built-in data sets: their entries, their download, and their typed tables."""
