"""The pages of docs/ that are generated: from docstrings, the schema and committed results."""
