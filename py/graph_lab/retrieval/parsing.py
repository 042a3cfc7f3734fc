"""Finds in a query the entities that it names, what it rules out, and a price limit."""

import re
from typing import NamedTuple

from .knowledge import KnowledgeBase

_NEGATIONS = {"not", "no", "without", "except", "nothing"}
_FILLERS = {"by", "from", "made", "a", "an", "the", "too", "in"}
_LIMIT = re.compile(r"(?:under|below|less than|at most|up to|no more than) \$? ?(\d+(?:\.\d+)?)")
_LONGEST_NAME = 12  # words


class Parsed(NamedTuple):
    named: list[int]
    unwanted: list[int]
    unwanted_words: list[str]
    limit: float | None


def words_of(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", text.casefold()))


class Parser:
    def __init__(self, base: KnowledgeBase) -> None:
        self.names: dict[tuple[str, ...], list[int]] = {}
        for index, entity in enumerate(base.entities):
            for name in {words_of(name) for name in (entity.name, *entity.aliases)} - {()}:
                self.names.setdefault(name, []).append(index)

    def _longest_name(self, words: tuple[str, ...]) -> tuple[int, list[int]]:
        for length in range(len(words), 0, -1):
            *first, last = words[:length]
            for form in (last, last.removesuffix("s")):  # a plural names the same thing
                if found := self.names.get((*first, form)):
                    return length, found
        return 1, []

    def __call__(self, query: str) -> Parsed:
        text = " ".join(query.casefold().split())
        limit = _LIMIT.search(text)
        parsed = Parsed([], [], [], float(limit[1]) if limit else None)
        words, at, negated = words_of(_LIMIT.sub(" ", text)), 0, False
        while at < len(words):
            length, found = self._longest_name(words[at : at + _LONGEST_NAME])
            if found:
                (parsed.unwanted if negated else parsed.named).extend(found)
            elif negated and words[at] not in _FILLERS:
                parsed.unwanted_words.append(words[at])
            negated = not found and (words[at] in _NEGATIONS or (negated and words[at] in _FILLERS))
            at += length
        return parsed
