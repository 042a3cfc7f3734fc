"""Converts PandaLM's test set (Apache-2.0), keeping the pairs where most judges chose one reply."""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from .sources import Folder

_URL = "https://raw.githubusercontent.com/WeOpenML/PandaLM/3871806e72b4832f815ecafd24d3503c73403f48/data/"
_HASHES = {"testset-v1.json": "cc154f9067c7382d7ea86f8f246511a5e1ac87e1fddd845c5938d789505b07a4"}
SOURCE = Folder(_URL, _HASHES)


def convert(sources: Mapping[str, Path], target: Path) -> None:
    judgements = []
    for row in json.loads(sources["testset-v1.json"].read_bytes()):
        votes = [row[f"annotator{judge}"] for judge in (1, 2, 3)]
        prompt = f"{row['instruction']}\n{row['input']}"
        for chosen, rejected in ((1, 2), (2, 1)):
            if votes.count(chosen) >= 2:  # a few replies were saved as JSON booleans
                judgements.append([prompt, *(str(row[f"response{n}"]) for n in (chosen, rejected))])
    np.savez_compressed(target, judgements=np.frombuffer(json.dumps(judgements).encode(), np.uint8))
