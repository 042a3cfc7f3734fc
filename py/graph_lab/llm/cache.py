"""Recorded replies, keyed on the whole request, and their file format."""

import json
from collections.abc import Iterable, Iterator

from ..errors import LabError
from .asking import Recording, Request, key_of

FORMAT, VERSION = "graph-lab-replies", 1


class Cache:
    def __init__(self, recordings: Iterable[Recording] = ()) -> None:
        self._by_key: dict[str, list[Recording]] = {}
        for recording in recordings:
            self.add(recording)

    def __iter__(self) -> Iterator[Recording]:
        return (recording for alike in self._by_key.values() for recording in alike)

    def add(self, recording: Recording) -> bool:
        """Whether it was new. Another reply to a known request is kept too, behind the first."""
        alike = self._by_key.setdefault(key_of(recording.request), [])
        if any(
            (known.reply, known.digest) == (recording.reply, recording.digest) for known in alike
        ):
            return False
        alike.append(recording)
        return True

    def find(self, request: Request, digest: str | None = None) -> Iterator[Recording]:
        """With a digest, only replies from those very weights count."""
        alike = self._by_key.get(key_of(request), [])
        return (recording for recording in alike if digest in (None, recording.digest))

    def models(self) -> list[str]:
        return sorted({recording.request["model"] for recording in self})


def write(recordings: Iterable[Recording]) -> str:
    replies = [recording._asdict() for recording in recordings]
    return json.dumps({"format": FORMAT, "version": VERSION, "replies": replies}, indent=1) + "\n"


def read(content: str | bytes, name: str) -> list[Recording]:
    """All of a file's recordings, or an error and none of them."""
    try:
        file = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise LabError(
            f"{name} is damaged, or is not JSON ({error}). Nothing was changed."
        ) from error
    if (
        not isinstance(file, dict)
        or file.get("format") != FORMAT
        or not isinstance(file.get("replies"), list)
    ):
        raise LabError(f"{name} is not a file of the lab's replies. Nothing was changed.")
    if file.get("version") != VERSION:
        raise LabError(
            f"{name} is not of version {VERSION}, so it needs a newer release of the lab."
        )
    for number, entry in enumerate(file["replies"], 1):
        kinds = zip(Recording._fields, (dict, str, bool, str, str), strict=True)
        is_whole = isinstance(entry, dict) and all(
            isinstance(entry.get(f), kind) for f, kind in kinds
        )
        if not is_whole or not isinstance(entry["request"].get("model"), str):
            raise LabError(f"Reply {number} in {name} is damaged. Nothing was changed.")
    return [Recording(*(entry[field] for field in Recording._fields)) for entry in file["replies"]]
