import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from made_up import seeds, symmetric

from metricbench.learners.solvers.psd import Projection

SPECTRA = {
    "mixed": lambda rng, n: rng.normal(size=n),
    "definite": lambda rng, n: rng.uniform(0.1, 2, n),
    "negative": lambda rng, n: -rng.uniform(0.1, 2, n),
    "repeated": lambda rng, n: rng.choice([-1.0, 0.0, 1.0], n),
    "barely negative": lambda rng, n: np.where(rng.random(n) < 0.3, -1e-7, 1) * rng.random(n),
    "wide": lambda rng, n: rng.normal(size=n) * 10.0 ** rng.integers(-6, 6, n),
}


@given(
    seeds, st.sampled_from([1, 2, 3, 7, 30, 60, 260]), st.sampled_from(list(SPECTRA)), st.booleans()
)
def test_it_zeroes_the_negative_eigenvalues_of_a_known_spectrum(seed, size, spectrum, diagonal):
    rng = np.random.default_rng(seed)
    values = SPECTRA[spectrum](rng, size)
    vectors = np.eye(size) if diagonal else np.linalg.qr(rng.normal(size=(size, size)))[0]
    project = Projection(size)
    project(symmetric(rng.normal(size=(size, size))))  # which leaves its arrays used
    found = project(symmetric(vectors * values @ vectors.T))
    expected = vectors * np.maximum(values, 0) @ vectors.T
    np.testing.assert_allclose(found, expected, atol=1e-10 + 1e-12 * np.abs(values).max())
    np.testing.assert_array_equal(found, found.T)
