"""Choosing a method's settings: splits, scores and the search."""
