"""The recursive feature machine, as a distance and as a classifier."""
