"""BERT's uncased tokenizer: words, then the longest pieces that the vocabulary knows."""

import re
import string
import unicodedata
from collections.abc import Container, Iterator

_SPECIAL = re.compile(r"(\[(?:CLS|SEP|MASK|PAD|UNK)\])")
_CHINESE = re.compile(
    "[\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0002a6df\U0002a700-\U0002b81f"
    "\U0002b920-\U0002ceaf\U0002f800-\U0002fa1f]"
)
_LONGEST_WORD = 100


def _cleaned(character: str) -> str:
    category = unicodedata.category(character)
    if character in "\t\n\r":
        return " "
    if category in ("Cc", "Cf", "Co", "Cs", "Mn") or character == "\ufffd":  # Mn is an accent
        return ""
    if category[0] == "P" or character in string.punctuation or _CHINESE.match(character):
        return f" {character} "
    return character.lower()


def _pieces(word: str, vocabulary: Container[str]) -> list[str]:
    pieces: list[str] = []
    while word and (pieces or len(word) <= _LONGEST_WORD):
        mark = "##" if pieces else ""
        end = next((end for end in range(len(word), 0, -1) if mark + word[:end] in vocabulary), 0)
        if not end:
            break
        pieces.append(mark + word[:end])
        word = word[end:]
    return ["[UNK]"] if word else pieces


def tokenize(text: str, vocabulary: Container[str]) -> Iterator[str]:
    yield "[CLS]"
    for index, part in enumerate(_SPECIAL.split(text)):
        if index % 2:
            yield part
            continue
        for word in "".join(map(_cleaned, unicodedata.normalize("NFD", part))).split():
            yield from _pieces(word, vocabulary)
    yield "[SEP]"
