"""Tie-aware nearest neighbours, and the triplets built from them."""
