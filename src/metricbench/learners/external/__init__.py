"""Estimators from outside: scikit-learn's, metric-learn's and the user's own."""
