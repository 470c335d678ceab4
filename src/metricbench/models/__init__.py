"""A method tuned and fitted on all of a table's rows: to predict with, explain and store."""
