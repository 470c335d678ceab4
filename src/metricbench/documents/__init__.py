"""The pages of docs/ that are generated: from the config's schema, and from committed results."""
