"""Snakemake's side of a study: its steps, resources, locks and hooks."""
