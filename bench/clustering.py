"""GPVTF's paper preset beside the same algorithm in PyTorch."""

import json
from pathlib import Path
from statistics import mean, median, stdev

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from measure import PEERS, PYTHON, VISTAC, Cost, load, measure, prepare
from simulated import simulate_clusters

BUILDS = {"PyTorch (MKL)": "mkl", "PyTorch (OpenBLAS)": "openblas"}


def run(program: str, work: Path, k: int, drop: float, seed: int, epochs: int) -> Cost:
    """Writes to work/program. The peer takes the mask that vistac drew, so vistac runs first."""
    shared = [work / "1.npy", work / "2.npy", "-k", k, "--seed", seed, "--epochs", epochs, "--out", work / program]
    if program == "vistac":
        return measure([VISTAC, "cluster", *shared, "--drop", drop, "--preset", "paper", "--quiet"])
    return measure([PYTHON, PEERS / "cluster.py", *shared, "--mask", work / "vistac" / "mask.csv"], BUILDS[program])


def speed(work: Path, rows: int, columns: list[int], k: int, epochs: int, rounds: int) -> None:
    prepare(*BUILDS.values())
    simulate_clusters(work, rows, columns, k)
    results: dict[str, list[list[float]]] = {program: [] for program in ["vistac", *BUILDS]}
    for _ in range(rounds):
        for program, measured in results.items():
            cost = run(program, work, k, 0.1, 0, epochs)
            seconds = json.loads((work / program / "run.json").read_text())["seconds"]["epochs"]
            measured.append([median(seconds), mean(seconds), cost.seconds, cost.mebibytes])

    print(f"\nSimulated: {rows} rows, {columns} columns, k = {k}, {epochs} epochs; medians of {rounds} rounds")
    print(f"{'':20}{'median epoch s':>16}{'mean epoch s':>16}{'command s':>16}{'peak MiB':>16}")
    medians = {program: np.median(measured, 0) for program, measured in results.items()}
    for program, row in medians.items():
        print(f"{program:20}{row[0]:16.3f}{row[1]:16.3f}{row[2]:16.2f}{row[3]:16.0f}")
    for program in BUILDS:
        ratio = medians[program] / medians["vistac"]
        print(
            f"Against {program}: the median epoch is {ratio[0]:.2f}x as fast, the mean {ratio[1]:.2f}x,"
            f" the command {ratio[2]:.2f}x, in {1 / ratio[3]:.2f} of the memory"
        )


def matched_share(labels_file: Path, truth: NDArray[np.intp]) -> float:
    clusters = np.loadtxt(labels_file, int, delimiter=",", skiprows=1, usecols=1)
    counts = np.zeros((clusters.max() + 1, truth.max() + 1))
    np.add.at(counts, (clusters, truth), 1)
    return float(counts[linear_sum_assignment(counts, maximize=True)].sum() / len(truth))


def accuracy(work: Path, views: list[str], labels: str, drop: float, seeds: int) -> None:
    prepare("openblas")
    for m, reference in enumerate(views):
        np.save(work / f"{m + 1}.npy", load(reference))
    classes, truth = np.unique(load(labels).ravel(), return_inverse=True)
    scores: dict[str, list[float]] = {"vistac": [], "PyTorch (OpenBLAS)": []}
    seconds: dict[str, list[float]] = {program: [] for program in scores}
    for seed in range(seeds):
        for program, values in scores.items():
            seconds[program].append(run(program, work, len(classes), drop, seed, 30).seconds)
            values.append(100 * matched_share(work / program / "labels.csv", truth))
    print(f"\nACC in percent at a missing rate of {drop}, seeds 0 to {seeds - 1}")
    for program, values in scores.items():
        spread = stdev(values) if seeds > 1 else 0
        print(f"{program:20}{mean(values):5.1f} +- {spread:.1f}, in {median(seconds[program]):.1f} s a run")
