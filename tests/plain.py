"""Plain NumPy definitions, which the compiled code is tested and benchmarked against."""

from itertools import combinations, product

import numpy as np
import pandas as pd


def triplets(X, y, n_targets=3, n_impostors=10):
    """Rows (i, j, l): j among i's nearest of its class, l among its nearest of other classes."""
    found = []
    for i in range(len(X)):
        order = np.argsort(((X - X[i]) ** 2).sum(axis=1), kind="stable")
        targets = order[(y[order] == y[i]) & (order != i)][:n_targets]
        impostors = order[y[order] != y[i]][:n_impostors]
        found += [(i, target, impostor) for target in targets for impostor in impostors]
    return np.array(found)


def perturbation(g, epsilon):
    """sign(g) on the epsilon largest entries of |g| in each row; among equals, the later ones."""
    largest = np.argsort(np.abs(g), axis=1, kind="stable")[:, ::-1][:, :epsilon]
    chosen = np.zeros(g.shape, bool)
    np.put_along_axis(chosen, largest, True, axis=1)
    return np.sign(g) * chosen


def mladv_losses(near, far, M, margin, epsilon):
    """The support and vulnerable losses and their gradients, for x_i - x_j and x_i - x_l."""
    near_M, far_M = near @ M, far @ M
    v = (near_M * near).sum(axis=1) - (far_M * far).sum(axis=1)
    support = margin + v >= 0
    g = (near_M - far_M)[~support]
    delta = perturbation(g, epsilon)
    attacked = v[~support] + 2 * (delta * g).sum(axis=1)
    hit = attacked >= 0
    a, b = near[support], far[support]
    c, d = (near[~support] + delta)[hit], (far[~support] + delta)[hit]
    losses = np.array([(margin + v[support]).sum(), attacked[hit].sum()])
    return losses, np.array([a.T @ a - b.T @ b, c.T @ c - d.T @ d])


def mladv(X, y, mu, l1, margin, epsilon, learning_rate, updates="released", max_iter=None):
    """M and the objective's curve. Without `max_iter`, it stops as the authors' program does."""
    anchor, target, impostor = triplets(X, y).T
    near, far = X[anchor] - X[target], X[anchor] - X[impostor]
    M = np.eye(X.shape[1])
    losses, gradients = mladv_losses(near, far, M, margin, epsilon)
    weights, first_step = np.array([mu, 1 - mu]) / len(near), learning_rate
    norms = np.linalg.norm(gradients, axis=(1, 2))
    if updates == "released":
        weights[1] *= min(1, norms[0] / norms[1]) if norms.all() else 1
        first_step *= np.sqrt(len(M)) / (weights @ norms) / np.exp(-0.99 * 1.01)
    curve = [weights @ losses + l1 * np.abs(M).sum()]
    for t in range(1, (max_iter or 5000) + 1):
        step = first_step * np.exp(-0.99 * (1 + 0.01 * t))
        M = M - step * np.tensordot(weights, gradients, 1)
        M = np.sign(M) * np.maximum(np.abs(M) - l1 * step, 0)
        values, vectors = np.linalg.eigh(M)
        M = (vectors * np.where(values < 1e-10, 0, values)) @ vectors.T
        M = (M + M.T) / 2
        losses, gradients = mladv_losses(near, far, M, margin, epsilon)
        curve.append(weights @ losses + l1 * np.abs(M).sum())
        calm = t > 50 and np.all(np.abs(np.diff(curve[-5:])) < 1e-7 * np.abs(curve[-5:-1]))
        if not M.any() or (calm and max_iter is None):
            break
    return M, np.array(curve)


def lmnn_objective(X, y, M, mu, n_targets=3, n_impostors=None):
    """(1 - mu) * the distances to targets + mu * the hinge losses of the triplets."""
    total = 0.0
    for i in range(len(X)):
        order = np.argsort(((X - X[i]) ** 2).sum(axis=1), kind="stable")
        d = (((X - X[i]) @ M) * (X - X[i])).sum(axis=1)
        to_targets = d[order[(y[order] == y[i]) & (order != i)][:n_targets]]
        to_impostors = d[order[y[order] != y[i]][:n_impostors]]
        hinges = np.maximum(1 + to_targets[:, None] - to_impostors, 0)
        total += (1 - mu) * to_targets.sum() + mu * hinges.sum()
    return total


def other_answers(answer, dtype):
    """Where one move can take an answer."""
    if not isinstance(dtype, pd.CategoricalDtype):
        return []
    levels = list(dtype.categories)
    if dtype.ordered:
        return [level for level in levels if abs(levels.index(level) - levels.index(answer)) == 1]
    return [level for level in levels if level != answer]


def variants(frame, row, size):
    """A frame of every way to move exactly `size` answers of one row."""
    own = frame.iloc[row].to_dict()
    options = {name: other_answers(own[name], frame[name].dtype) for name in frame}
    changes = [
        own | dict(zip(names, chosen, strict=True))
        for names in combinations(frame, size)
        for chosen in product(*(options[name] for name in names))
    ]
    return pd.DataFrame(changes, columns=frame.columns).astype(frame.dtypes)


def exact_radius(predict, frame, row, most):
    """The largest number of moves, up to `most`, that never changes the row's prediction."""
    label = predict(frame.iloc[[row]])[0]
    for size in range(1, most + 1):
        if np.any(predict(variants(frame, row, size)) != label):
            return size - 1
    return most
