"""Gaps on the public TSP files, for the tests and the benchmark."""

import csv

import numpy as np

from graph_lab import tsp
from graph_lab.tools.headless import run
from support import PUBLIC

TSPLIB = PUBLIC / "tsplib"
SMALL_EUCLIDEAN = ("berlin52", "eil51", "kroA100", "rd100", "st70")


def length(points, order):
    assert sorted(order) == list(range(len(points)))
    return np.linalg.norm(points[order] - points[np.roll(order, 1)], axis=1).sum()


def uniform_gap(size, most, polish):
    with np.load(PUBLIC / "tsp-uniform" / "uniform.npz") as file:
        maps, best = file[f"points{size}"][:most] / 10_000, file[f"length{size}"][:most]
    found = [length(points, tsp.solve(points, polish=polish)) for points in maps]
    return np.mean(found / best - 1), len(maps)


def optimum(name):
    with (TSPLIB / "optima.csv").open() as file:
        return int(dict(csv.reader(file))[name])


def tsplib_gap(name):
    return run("tsp", {"polish": "true"}, [TSPLIB / f"{name}.tsp"])["length"] / optimum(name) - 1
