"""What a study can record about a job's winner, beyond its accuracy.

A measure is a function of the fitted estimator, the training rows and the test rows, which
yields (name, step, value).
"""

from collections.abc import Iterator

Measures = Iterator[tuple[str, int, float]]
