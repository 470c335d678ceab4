"""The methods: each file holds an estimator, its solver and its search space."""
