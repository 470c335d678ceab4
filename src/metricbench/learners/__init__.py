"""The methods. Each has a module with its estimator and search space, and a `registry` entry."""
