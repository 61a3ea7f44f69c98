"""The algorithm of dmca.py in PyTorch, for a GPU. It writes run.json."""

import argparse
import json
from pathlib import Path

import numpy as np
import torch
from scipy.optimize import linear_sum_assignment
from torch import Tensor


def z_scores(path: Path) -> Tensor:
    x = torch.as_tensor(np.load(path)).float()
    deviation, mean = torch.std_mean(x, 0, correction=0)
    return x.sub_(mean).div_(torch.where(deviation > 0, deviation, torch.inf))


def leading(matrix: Tensor, count: int) -> tuple[Tensor, Tensor, Tensor]:
    """The SVD of a wide matrix through its small Gram matrix, up to its rank."""
    squares, left = torch.linalg.eigh(matrix @ matrix.T)
    kept = (squares > 1e-6 * squares[-1]).nonzero()[-count:, 0].flip(0)
    values = squares[kept].sqrt()
    return left[:, kept], values, matrix.T @ left[:, kept] / values


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("views", type=Path, nargs=2, help=".npy files; the first has fewer rows")
    parser.add_argument("--groups", type=Path, nargs=2, required=True)
    parser.add_argument("--dim", type=int, default=20)
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--out", type=Path, required=True)
    options = parser.parse_args()
    torch.set_default_device(options.device)

    first, second = (z_scores(path) for path in options.views)
    labels = [np.load(path) for path in options.groups]
    members = [[np.flatnonzero(view == name) for view in labels] for name in np.intersect1d(*labels)]
    rows = [[torch.as_tensor(part) for part in group] for group in members]
    if len(first) < first.shape[1]:
        left, values, _ = leading(first, len(first))
        first = left * values

    weighted = torch.stack([min(len(a), len(b)) * first[a].mean(0) for a, b in rows])
    w1, values, w2 = leading(weighted.T @ torch.stack([second[b].mean(0) for _, b in rows]), options.dim)
    objective = [float(values.sum())]
    while len(objective) == 1 or objective[-1] - objective[-2] >= 1e-4 * objective[-1]:
        codes1, codes2 = (first @ w1).cpu().numpy(), (second @ w2).cpu().numpy()
        found = []
        for a, b in members:
            scores = np.maximum(codes1[a] @ codes2[b].T, 0)
            i, j = linear_sum_assignment(scores, maximize=True)
            found.append(np.column_stack([a[i], b[j]])[scores[i, j] > 0])
        pairs = torch.as_tensor(np.concatenate(found))
        w1, values, w2 = leading(first[pairs[:, 0]].T @ second[pairs[:, 1]], options.dim)
        objective.append(float(values.sum()))

    options.out.mkdir(parents=True, exist_ok=True)
    (options.out / "run.json").write_text(json.dumps({"objective": objective[1:]}))


if __name__ == "__main__":
    main()
