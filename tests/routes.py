"""Gaps on maps whose best tours are known, for the tests and the benchmark."""

import numpy as np

from graph_lab import tsp
from graph_lab.tools.converters.sources import Folder
from graph_lab.tools.headless import run
from support import PUBLIC, ROOT

# Generated maps, in ten-thousandths, with the best length of five LKH runs. Never train on them.
UNIFORM = ROOT / "tests" / "data" / "uniform-maps.npz"
TSPLIB = PUBLIC / "tsplib"
MIRROR = Folder(
    "https://raw.githubusercontent.com/mastqe/tsplib/775541365dc3f7f3cd6faa8d0e206036d2c45e0e/",
    {
        "berlin52.tsp": "8496a5838133e3c3eb25a9fa8893b1ac302593fc8dc325350643a0cabd8abadc",
        "eil51.tsp": "66c05ad077ffd64d5778e358bbd16be049f8c8ae880cbd24f034487331d1ccce",
        "kroA100.tsp": "e103100c1cf31dfc06be95a9d04011b5a8753bb65a3339594ca34404e574bdf5",
        "rd100.tsp": "6f62863c4f5d9fe1d7226077923716b8d0ba76d58bae7eb65fdaff127c5cdf5c",
        "st70.tsp": "60c09e8886609bf22d6dc699fe7d7aa1924207d084578aad1a377ec65cf15b1b",
    },
)
OPTIMA = {"berlin52": 7542, "eil51": 426, "kroA100": 21282, "rd100": 7910, "st70": 675}


def length(points, order):
    assert sorted(order) == list(range(len(points)))
    return np.linalg.norm(points[order] - points[np.roll(order, 1)], axis=1).sum()


def uniform_gap(size, most, polish):
    with np.load(UNIFORM) as file:
        maps, best = file[f"points{size}"][:most] / 10_000, file[f"length{size}"][:most]
    found = [length(points, tsp.solve(points, polish=polish)) for points in maps]
    return np.mean(found / best - 1), len(maps)


def tsplib_gap(name):
    file = TSPLIB / f"{name}.tsp" if TSPLIB.is_dir() else MIRROR.files()[f"{name}.tsp"]
    return run("tsp", {"polish": "true"}, [file])["length"] / OPTIMA[name] - 1
