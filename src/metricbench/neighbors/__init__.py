"""Distances, tie-aware nearest neighbours and their votes, and triplets."""
