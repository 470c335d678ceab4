"""The domain model: which columns make a feature, its levels, and how an answer can change."""
