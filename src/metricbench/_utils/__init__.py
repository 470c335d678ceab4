"""Plumbing that knows nothing of metric learning."""
