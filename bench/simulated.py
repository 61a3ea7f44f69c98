"""Simulated inputs for timing. Each writes 1.npy and 2.npy."""

from pathlib import Path

import numpy as np

LATENT = 200


def simulate_groups(work: Path, rows: list[int], columns: int, groups: int) -> None:
    """Rectified features of latent traits with falling variances, which both views see through their own weights."""
    random = np.random.default_rng(0)
    spread = (1 / np.sqrt(np.arange(1, LATENT + 1))).astype(np.float32)
    centres = random.standard_normal((groups, LATENT), np.float32)
    for m, count in enumerate(rows):
        labels = np.arange(count) % groups
        traits = (centres[labels] + random.standard_normal((count, LATENT), np.float32)) * spread
        features = traits @ random.standard_normal((LATENT, columns), np.float32)
        for chunk in np.split(features, range(4096, count, 4096)):
            np.maximum(chunk + 2 * random.standard_normal(chunk.shape, np.float32), 0, out=chunk)
        np.save(work / f"{m + 1}.npy", features)
        np.save(work / f"groups{m + 1}.npy", labels)


def simulate_clusters(work: Path, rows: int, columns: list[int], k: int) -> None:
    """A normal centre per cluster, with as much noise again."""
    random = np.random.default_rng(0)
    for m, width in enumerate(columns):
        centres = random.standard_normal((k, width), np.float32)
        np.save(work / f"{m + 1}.npy", centres[np.arange(rows) % k] + random.standard_normal((rows, width), np.float32))
