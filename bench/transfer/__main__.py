"""Prints how well a dataset teaches a small network to tell people and vehicles in real frames from all else.

Each folder has a coco.json. TRAINING may be `blobs`, the floor. If it is also a test folder, two folds are used there.
A figure is the average precision, as the mean and deviation over three training seeds.
"""
import argparse
import multiprocessing
from pathlib import Path

import numpy as np

from .crops import FRAMES, PERSON, VEHICLE, Array, Crops, cut_crops
from .network import score, train

SEEDS = 3


def average_precision(scores: Array, truth: Array) -> float:
    truth = truth[np.argsort(-scores, kind="stable")]
    return float((truth.cumsum() / np.arange(1, len(truth) + 1))[truth].mean()) if truth.any() else np.nan


def _in_two_folds(crops: Crops, seed: int) -> Array:
    scores, is_early = np.zeros((len(crops.kinds), 3), "f4"), crops.frames < (crops.frames.max() + 1) // 2
    for half in is_early, ~is_early:
        scores[~half] = score(train(crops.pictures[half], crops.kinds[half], seed), crops.pictures[~half])
    return scores


def _trial(training: Crops, tests: list[Crops | None], seed: int) -> list[list[float]]:
    """For each test, the precision for people and for vehicles. None stands for the training set itself."""
    count = training.frames.max() + 1
    is_kept = np.isin(training.frames, np.linspace(0, count - 1, min(count, FRAMES)).round())
    network = train(training.pictures[is_kept], training.kinds[is_kept], seed) if any(tests) else None
    results = []
    for test in tests:
        scores = score(network, test.pictures) if test else _in_two_folds(training, seed)
        truth = (test or training).kinds
        results.append([average_precision(scores[:, kind], truth == kind) for kind in (PERSON, VEHICLE)])
    return results


def main() -> None:
    parser = argparse.ArgumentParser("python3 -m bench.transfer", description=__doc__)
    parser.add_argument("training", metavar="TRAINING")
    parser.add_argument("--test", nargs="+", required=True, metavar="REAL")
    arguments = parser.parse_args()
    for folder in arguments.training, *arguments.test:
        if folder != "blobs" and not Path(folder, "coco.json").is_file():
            parser.error(f"{folder} has no coco.json")
    with multiprocessing.Pool(2) as pool:
        training, *cut = pool.map(cut_crops, [arguments.training, *arguments.test], 1)
        tests = [None if name == arguments.training else crops for name, crops in zip(arguments.test, cut)]
        figures = np.array(pool.starmap(_trial, [(training, tests, seed) for seed in range(SEEDS)], 1))
    for name, mean, spread in zip(arguments.test, figures.mean(0), figures.std(0, ddof=1)):
        print(f"{name}: person {mean[0]:.3f} ±{spread[0]:.3f}, vehicle {mean[1]:.3f} ±{spread[1]:.3f}")


if __name__ == "__main__":
    main()
