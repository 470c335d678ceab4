"""Optimisers that several methods share."""
