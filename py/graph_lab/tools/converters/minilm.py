"""Compresses sentence-transformers/all-MiniLM-L6-v2 (Apache-2.0) from 91 MB to 24 MB."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file

from ...attention.encoder import MOST_TOKENS
from ...attention.quantise import quantise
from .sources import Folder

_URL = (
    "https://huggingface.co/sentence-transformers/all-MiniLM-L6-v2/resolve/"
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41/"
)
_HASHES = {
    "vocab.txt": "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3",
    "model.safetensors": "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
}
SOURCE = Folder(_URL, _HASHES)


def convert(sources: Mapping[str, Path], target: Path) -> None:
    published = load_file(sources["model.safetensors"])
    weights = {
        name.removeprefix("encoder.layer.").removeprefix("embeddings."): array
        for name, array in published.items()
        if name.startswith(("encoder.", "embeddings.LayerNorm"))
    }
    weights["words"] = published["embeddings.word_embeddings.weight"]
    # A lone sentence is always of the first type, so that vector is folded into the positions.
    positions = published["embeddings.position_embeddings.weight"][:MOST_TOKENS]
    arrays: dict[str, Any] = {
        "positions": positions + published["embeddings.token_type_embeddings.weight"][0],
        "vocabulary": np.fromfile(sources["vocab.txt"], np.uint8),
    }
    for name, array in weights.items():
        if array.ndim == 2:
            arrays[f"{name}.levels"], arrays[f"{name}.scales"] = quantise(array)
        else:
            arrays[name] = array
    np.savez(target, **arrays)
