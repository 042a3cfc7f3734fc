"""Scores of documents by the words that they share with a query. Both learn from documents only."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..arrays import Array


def _counts(text: str) -> Counter[str]:
    return Counter(re.findall(r"\b\w\w+\b", text.lower()))


class Index:
    """For each word, the documents that have it, and how often."""

    def __init__(self, documents: Sequence[str]) -> None:
        found: dict[str, list[tuple[int, int]]] = {}
        for place, document in enumerate(documents):
            for word, count in _counts(document).items():
                found.setdefault(word, []).append((place, count))
        self.size = len(documents)
        self.postings = {word: np.array(rows).T for word, rows in found.items()}
        self.lengths, self.norms = np.zeros((2, self.size))
        for word, (places, counts) in self.postings.items():
            self.lengths[places] += counts
            self.norms[places] += (counts * self._rarity(word)) ** 2
        self.norms = np.sqrt(self.norms)

    def _rarity(self, word: str) -> float:
        return np.log((1 + self.size) / (1 + self.postings[word].shape[1])) + 1

    def _known(self, query: str) -> dict[str, int]:
        return {word: count for word, count in _counts(query).items() if word in self.postings}

    def tfidf(self, query: str) -> Array:
        """The cosine between counts of words, each weighted by how rare it is."""
        scores, norm = np.zeros(self.size), 0.0
        for word, count in self._known(query).items():
            places, counts = self.postings[word]
            rarity = self._rarity(word)
            scores[places] += count * rarity * counts * rarity / self.norms[places]
            norm += (count * rarity) ** 2
        return scores / (np.sqrt(norm) or 1)

    def bm25(self, query: str, k: float = 1.2, b: float = 0.75) -> Array:
        """Like TF-IDF, but repeats of a word soon stop counting. Scaled so that the best is 1."""
        scores = np.zeros(self.size)
        for word in self._known(query):
            places, counts = self.postings[word]
            rarity = np.log(1 + (self.size - len(places) + 0.5) / (len(places) + 0.5))
            damping = k * (1 - b + b * self.lengths[places] / self.lengths.mean())
            scores[places] += rarity * counts * (k + 1) / (counts + damping)
        return scores / (scores.max() or 1)
