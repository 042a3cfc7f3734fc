"""Chosen and rejected replies, as a table or as JSON Lines."""

import json
import re
from functools import lru_cache
from os.path import commonprefix
from typing import Any

from ..datasets.pandalm import Judgement
from ..reward.text import FOLDS
from ..uploads import MOST_ROWS, Preview, Upload, chosen_roles
from .table import Table, simple

_NAMES = {
    "prompt": ("prompt", "instruction", "question", "query", "input"),
    "chosen": ("chosen", "preferred", "winner"),
    "rejected": ("rejected", "dispreferred", "loser"),
}


def _as_text(value: Any, part: slice) -> str:
    """Many data sets hold a list of messages, whose last is the reply."""
    if isinstance(value, list):
        return "\n".join(
            str(m.get("content", "") if isinstance(m, dict) else m) for m in value[part]
        )
    return "" if value is None else str(value)


def _from_json_lines(file: Upload, text: str) -> list[Judgement]:
    rows = re.split(r"\r\n|\r|\n", text)
    if text.lstrip().startswith("["):  # one JSON list, whose items count as lines
        try:
            rows = list(map(json.dumps, json.loads(text)))
        except (ValueError, RecursionError) as error:
            raise file.error(f"it is not valid JSON ({error})") from None
    lines = [(number, line) for number, line in enumerate(rows, 1) if line.strip()]
    if len(lines) > MOST_ROWS:
        raise file.error(f"it is over the limit of {MOST_ROWS:,} rows")
    judgements = []
    for number, line in lines:
        try:
            row = {simple(key): value for key, value in json.loads(line).items()}
        except (ValueError, AttributeError, RecursionError):
            raise file.error("it is not one JSON object", number) from None
        found = {
            role: row[name] for role, names in _NAMES.items() for name in names[::-1] if name in row
        }
        if missing := {"chosen", "rejected"} - set(found):
            raise file.error(f"it has no “{min(missing)}”", number)
        earlier = found["chosen"] if isinstance(found["chosen"], list) else []
        prompt = _as_text(found.get("prompt"), slice(None)) or _as_text(earlier, slice(-1))
        judgements.append(
            Judgement(
                prompt, *(_as_text(found[side], slice(-1, None)) for side in ("chosen", "rejected"))
            )
        )
    return judgements


def _with_prompt(judgement: Judgement, number: int) -> Judgement:
    """With no prompt given, whole transcripts share theirs as an opening. Else each
    stands alone."""
    if judgement.prompt:
        return judgement
    shared = commonprefix(judgement[1:]).rpartition("Assistant:")  # noqa: RUF071 (texts, not paths)
    cut = len(shared[0] + shared[1])
    return Judgement(shared[0] or f"#{number}", judgement.chosen[cut:], judgement.rejected[cut:])


@lru_cache(maxsize=2)
def read_pairs(file: Upload, roles: str) -> tuple[list[Judgement], Preview]:
    if (text := file.text()).lstrip().startswith(("{", "[")):
        read = _from_json_lines(file, text)
        preview = Preview([f"{file.name}: {len(read):,} rows."])
    else:
        table, chosen = Table(file), chosen_roles(roles)
        preview = table.preview(*_NAMES, "ignored")
        found = {
            role: table.find(*names)
            for role, names in _NAMES.items()
            if role not in chosen.values()
        }
        by_role = table.assign(
            {column: (role, "") for role, column in found.items() if column}, chosen, preview
        )
        prompts = table.one(by_role, "prompt").cells if by_role["prompt"] else [""] * len(table)
        read = list(
            map(
                Judgement,
                prompts,
                table.one(by_role, "chosen").cells,
                table.one(by_role, "rejected").cells,
            )
        )
    judgements = [
        _with_prompt(j, n) for n, j in enumerate(read) if j.chosen.strip() != j.rejected.strip()
    ]
    preview.count(len(read) - len(judgements), "Pairs dropped because both replies are the same")
    if (prompt_count := len({judgement.prompt for judgement in judgements})) < FOLDS:
        raise file.error(f"it needs at least {FOLDS} different prompts, to test on unseen ones")
    preview.count(prompt_count, "Prompts")
    return judgements, preview
