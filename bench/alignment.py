"""DMCA's speed beside NumPy and SciPy, and its recognition on held-out rows."""

import json
from pathlib import Path

import numpy as np

from measure import PEERS, PYTHON, VISTAC, load, measure, prepare
from simulated import simulate_groups


def inputs(work: Path) -> list[object]:
    return [work / "1.npy", work / "2.npy", "--groups", work / "groups1.npy", work / "groups2.npy"]


def speed(work: Path, rows: list[int], columns: int, groups: int, rounds: int) -> None:
    prepare("mkl", "openblas")
    simulate_groups(work, rows, columns, groups)
    shared = [*inputs(work), "--out"]
    programs: dict[str, tuple[list[object], str]] = {
        "vistac --preset paper": ([VISTAC, "align", "--quiet", "--preset", "paper", *shared], ""),
        "vistac": ([VISTAC, "align", "--quiet", *shared], ""),
        "SciPy (MKL)": ([PYTHON, PEERS / "dmca.py", *shared], "mkl"),
        "SciPy (OpenBLAS)": ([PYTHON, PEERS / "dmca.py", *shared], "openblas"),
    }
    costs = [[measure([*line, work / name], blas) for name, (line, blas) in programs.items()] for _ in range(rounds)]
    medians = np.median([[[cost.seconds, cost.mebibytes] for cost in row] for row in costs], 0)
    size = sum(rows) * columns * 4 / 2**20
    print(
        f"\nSimulated: {rows} rows of {columns} columns ({size:.0f} MiB), {groups} groups; medians of {rounds} rounds"
    )
    print(f"{'':24}{'command s':>10}{'x paper':>9}{'peak MiB':>10}{'x input':>9}{'steps':>7}{'objective':>14}")
    for name, (seconds, peak) in zip(programs, medians, strict=True):
        objective = json.loads((work / name / "run.json").read_text())["objective"]
        ratios = f"{seconds:10.2f}{seconds / medians[0, 0]:9.2f}{peak:10.0f}{peak / size:9.2f}"
        print(f"{name:24}{ratios}{len(objective):7}{objective[-1]:14.1f}")


def recognition(work: Path, views: list[str], labels: str) -> None:
    """The last fifth of each class is the test set. Only the classes link the training rows."""
    prepare()
    classes = load(labels).ravel()
    test = np.zeros(len(classes), bool)
    for name in np.unique(classes):
        rows = np.flatnonzero(classes == name)
        test[rows[len(rows) - len(rows) // 5 :]] = True
    np.save(work / "truth.npy", classes[test])
    for m, reference in enumerate(views):
        values = load(reference)
        np.save(work / f"{m + 1}.npy", values[~test])
        np.save(work / f"groups{m + 1}.npy", classes[~test])
        np.save(work / f"test{m + 1}.npy", values[test])

    one, two = work / "test1.npy", work / "test2.npy"
    trials: dict[str, list[object]] = {
        "view 1": [one, "none"],
        "view 2": ["none", two],
        "1 against 2": [one, "none", "--against", 2],
        "2 against 1": ["none", two, "--against", 1],
        "both": [one, two],
    }
    print("\nAccuracy in percent\n" + " " * 8 + "".join(f"{name:>13}" for name in trials))
    for preset in ["paper", "default"]:
        measure([VISTAC, "align", *inputs(work), "--preset", preset, "--quiet", "--out", work / "model"])
        line = f"{preset:8}"
        for trial in trials.values():
            measure([VISTAC, "predict", work / "model", *trial, "--labels", work / "truth.npy", "--out", work / "test"])
            line += f"{100 * json.loads((work / 'test' / 'run.json').read_text())['metrics']['acc']:13.1f}"
        print(line)
