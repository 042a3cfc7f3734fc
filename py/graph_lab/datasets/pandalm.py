"""PandaLM's test set (Wang et al. 2023): pairs of replies, each judged by three people."""

import json
from functools import cache
from typing import NamedTuple

from ..files import read_data

FILE = "pandalm.npz"


class Judgement(NamedTuple):
    prompt: str
    chosen: str
    rejected: str


@cache
def pandalm() -> list[Judgement]:
    saved = read_data(FILE, "PandaLM", "its testset-v1.json")
    return [Judgement(*row) for row in json.loads(saved["judgements"].tobytes())]
