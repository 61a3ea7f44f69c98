"""The NumPy and SciPy counterpart of `vistac align --preset paper`. It writes pairs.csv, model.npz and run.json."""

import argparse
import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigh
from scipy.optimize import linear_sum_assignment

Floats = NDArray[np.float32]
CHUNK = 256  # rows that stay in cache between two passes


def z_score_in_place(x: Floats) -> tuple[Floats, Floats]:
    chunks = np.split(x, range(CHUNK, len(x), CHUNK))
    mean = (np.sum([chunk.sum(0) for chunk in chunks], 0, np.float64) / len(x)).astype(np.float32)
    squares = np.zeros(x.shape[1])
    for chunk in chunks:
        chunk -= mean
        squares += np.einsum("ij,ij->j", chunk, chunk)
    scale = np.divide(1, np.sqrt(squares / len(x)), out=np.zeros_like(squares), where=squares > 0).astype(np.float32)
    x *= scale
    return mean, scale


def leading(matrix: Floats, count: int) -> tuple[Floats, Floats, Floats]:
    """The SVD of a wide matrix through its small Gram matrix, up to its rank."""
    rows = len(matrix)
    squares, left = eigh(matrix @ matrix.T, subset_by_index=[max(0, rows - count), rows - 1], check_finite=False)
    kept = np.flatnonzero(squares > 1e-6 * squares[-1])[::-1]
    values = np.sqrt(squares[kept])
    return left[:, kept], values, matrix.T @ left[:, kept] / values


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("views", type=Path, nargs=2, help=".npy files; the first has fewer rows")
    parser.add_argument("--groups", type=Path, nargs=2, required=True)
    parser.add_argument("--dim", type=int, default=20)
    parser.add_argument("--out", type=Path, required=True)
    options = parser.parse_args()

    first, second = (np.load(path).astype(np.float32, copy=False) for path in options.views)
    labels = [np.load(path) for path in options.groups]
    scalers = [z_score_in_place(first), z_score_in_place(second)]
    names = np.intersect1d(*labels)
    members = [(np.flatnonzero(labels[0] == name), np.flatnonzero(labels[1] == name)) for name in names]

    # W lies in the span of the first view's rows, so the loop works in an orthonormal basis of them.
    basis = None
    if len(first) < first.shape[1]:
        left, values, basis = leading(first, len(first))
        first = left * values

    weighted = np.stack([min(len(a), len(b)) * first[a].mean(0) for a, b in members])
    w1, values, w2 = leading(weighted.T @ np.stack([second[b].mean(0) for _, b in members]), options.dim)
    objective = [float(values.sum())]
    while len(objective) == 1 or objective[-1] - objective[-2] >= 1e-4 * objective[-1]:
        codes1, codes2 = first @ w1, second @ w2
        found = []
        for group, (a, b) in enumerate(members):
            scores = np.maximum(codes1[a] @ codes2[b].T, 0)
            i, j = linear_sum_assignment(scores, maximize=True)
            found.append(np.column_stack([np.full(len(i), group), a[i], b[j]])[scores[i, j] > 0])
        pairs = np.concatenate(found)
        w1, values, w2 = leading(first[pairs[:, 1]].T @ second[pairs[:, 2]], options.dim)
        objective.append(float(values.sum()))

    units = [codes / np.linalg.norm(codes, axis=1, keepdims=True) for codes in (first @ w1, second @ w2)]
    centres = [np.stack([units[m][rows[m]].mean(0) for rows in members]) for m in range(2)]
    options.out.mkdir(parents=True, exist_ok=True)
    arrays = [w1 if basis is None else basis @ w1, w2, *centres, *scalers[0], *scalers[1]]
    np.savez(options.out / "model.npz", *arrays)
    np.savetxt(options.out / "pairs.csv", pairs + [0, 1, 1], "%d", ",", header="group,row1,row2", comments="")
    (options.out / "run.json").write_text(json.dumps({"objective": objective[1:]}))


if __name__ == "__main__":
    main()
