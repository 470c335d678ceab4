"""Projection onto the positive semidefinite cone.

A gradient step pushes only a few eigenvalues below zero, so only those are computed and taken
out. On matrices of the size of a metric, that is several times faster than a full LAPACK
eigendecomposition. The method is the symmetric QL algorithm (Golub and Van Loan, section 8.3),
stopped as soon as what is left is positive definite.
"""

import numpy as np
from scipy.linalg.lapack import dsytrd

from metricbench._utils.arrays import Floats, Ints
from metricbench._utils.compiled import kernel

FLOOR = 1e-10  # smaller eigenvalues become zero
LARGEST_PARTIAL = 256  # beyond this size LAPACK's blocked code wins
SWEEPS_PER_ROW = 4  # about two are needed; if these run out, LAPACK takes over
EPSILON = float(np.finfo(np.float64).eps)


def project_psd(M: Floats) -> Floats:
    """The symmetric matrix M with its eigenvalues below FLOOR set to zero."""
    if len(M) <= LARGEST_PARTIAL:
        if _is_definite(M):
            return M
        packed, diagonal, below, tau, _ = dsytrd(M.T, lower=1)
        values, vectors, converged = _low_eigenpairs(diagonal, below)
        if converged:
            if len(values) == len(M):
                return np.zeros_like(M)
            _reflect(vectors, packed.T, tau)
            return _subtract_symmetric(M, (vectors.T * values) @ vectors)
    values, vectors = np.linalg.eigh(M)
    root = vectors[:, values >= FLOOR] * np.sqrt(values[values >= FLOOR])
    return root @ root.T


@kernel
def _is_definite(M: Floats) -> bool:
    """Whether all eigenvalues exceed FLOOR: whether M - FLOOR I has a Cholesky factor."""
    size = len(M)
    factor, inverse = np.empty((size, size)), np.empty(size)
    for i in range(size):
        for j in range(i + 1):
            rest = M[i, j]
            for p in range(j):
                rest -= factor[i, p] * factor[j, p]
            if j < i:
                factor[i, j] = rest * inverse[j]
            elif rest > FLOOR:
                inverse[i] = 1 / np.sqrt(rest - FLOOR)
            else:
                return False
    return True


@kernel
def _low_eigenpairs(diagonal: Floats, below: Floats) -> tuple[Floats, Floats, bool]:
    """A tridiagonal matrix's eigenvalues below FLOOR, their vectors as rows, and success."""
    size = len(diagonal)
    d, e = diagonal.copy(), np.zeros(size)
    scale = 0.0
    for i in range(size):
        e[i] = below[i] if i < size - 1 else 0.0
        scale = max(scale, abs(d[i]) + abs(e[i]))
    rotations = np.empty((SWEEPS_PER_ROW * size, size, 2))
    spans = np.empty((len(rotations), 2), np.intp)
    sweeps = top = 0
    while top < size:
        end = top
        while abs(e[end]) > EPSILON * scale:
            end += 1
        if end == top:
            top += 1
            if d[top - 1] < FLOOR and _rest_is_definite(d, e, top):
                break
            continue
        if sweeps == len(rotations):
            return d, np.empty((0, size)), False
        # Starting with no shift brings the eigenvalues nearest zero to the top.
        shift = 0.0 if sweeps == 0 else _wilkinson_shift(d[top], e[top], d[top + 1])
        _sweep(d, e, top, end, shift, rotations[sweeps])
        spans[sweeps, 0], spans[sweeps, 1] = top, end
        sweeps += 1
    low = np.flatnonzero(d[:top] < FLOOR)
    return d[low], _rotate_back(low, rotations, spans[:sweeps]), True


@kernel
def _rest_is_definite(d: Floats, e: Floats, top: int) -> bool:
    """Whether the rows from `top` on have all their eigenvalues above FLOOR, by their pivots."""
    coupling = 0.0
    for i in range(top, len(d)):
        pivot = d[i] - FLOOR - coupling
        if pivot <= 0:
            return False
        coupling = e[i] ** 2 / pivot
    return True


@kernel
def _wilkinson_shift(first: float, between: float, second: float) -> float:
    """The eigenvalue of a symmetric 2 x 2 matrix that is nearer to its first entry."""
    half = (second - first) / 2
    return first - between**2 / (half + np.copysign(np.sqrt(half**2 + between**2), half))


@kernel
def _sweep(d: Floats, e: Floats, top: int, end: int, shift: float, rotations: Floats) -> None:
    """One implicit QL step on the rows `top` to `end`, recording each cosine and sine."""
    cosine = sine = 1.0
    moved, pivot = 0.0, d[end] - shift
    for i in range(end - 1, top - 1, -1):
        bulge, coupling = sine * e[i], cosine * e[i]
        length = np.sqrt(bulge**2 + pivot**2)
        if i + 1 < end:
            e[i + 1] = length
        cosine, sine = (pivot / length, bulge / length) if length > 0 else (1.0, 0.0)
        lower = d[i + 1] - moved
        mixed = (d[i] - lower) * sine + 2 * cosine * coupling
        moved = sine * mixed
        d[i + 1] = lower + moved
        pivot = cosine * mixed - coupling
        rotations[i, 0], rotations[i, 1] = cosine, sine
    d[top] -= moved
    e[top] = pivot


@kernel
def _rotate_back(wanted: Ints, rotations: Floats, spans: Ints) -> Floats:
    """The tridiagonal matrix's eigenvectors, as rows: the sweeps undone on `wanted` axes."""
    size = rotations.shape[1]
    width = -(-len(wanted) // 4) * 4  # whole SIMD registers
    columns = np.zeros((size, width))
    for k in range(len(wanted)):
        columns[wanted[k], k] = 1.0
    for sweep in range(len(spans) - 1, -1, -1):
        for i in range(np.uintp(spans[sweep, 0]), np.uintp(spans[sweep, 1])):
            cosine, sine = rotations[sweep, i, 0], rotations[sweep, i, 1]
            j = i + np.uintp(1)
            for k in range(width):
                upper, lower = columns[i, k], columns[j, k]
                columns[i, k] = cosine * upper + sine * lower
                columns[j, k] = cosine * lower - sine * upper
    return columns[:, : len(wanted)].T.copy()


@kernel
def _reflect(vectors: Floats, packed: Floats, tau: Floats) -> None:
    """Apply dsytrd's Householder reflections to each row, in place."""
    size = len(packed)
    normal = np.zeros(size)
    for step in range(size - 2, -1, -1):
        normal[step + 1] = 1.0
        for p in range(step + 2, size):
            normal[p] = packed[step, p]
        for k in range(len(vectors)):
            along = 0.0
            for p in range(size):
                along += normal[p] * vectors[k, p]
            for p in range(size):
                vectors[k, p] -= tau[step] * along * normal[p]


@kernel
def _subtract_symmetric(M: Floats, part: Floats) -> Floats:
    """M - part, written over `part`, and exactly symmetric."""
    for i in range(len(M)):
        for j in range(i + 1):
            part[i, j] = part[j, i] = M[i, j] - part[i, j]
    return part
