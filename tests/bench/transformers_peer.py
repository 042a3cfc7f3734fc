"""Prints the largest difference between our attention weights and those of `transformers`."""

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from graph_lab.attention import attend, examples

NAME = "sentence-transformers/all-MiniLM-L6-v2"
SENTENCES = [
    *examples.SENTENCES,
    "",
    "Café owners in São Paulo weren't amused 🙂",
    "東京 is the capital of 日本.",
    "x = f(y) + 3.14; return x[0]",
    "Although the committee had met twice, nobody could recall who had proposed the rule. " * 6,
]
tokenizer = AutoTokenizer.from_pretrained(NAME)
model = AutoModel.from_pretrained(NAME, attn_implementation="eager")
errors = []
for sentence in SENTENCES:
    tokens, weights = attend(sentence)
    encoded = tokenizer(sentence, return_tensors="pt")
    assert tokens == encoded.tokens()
    with torch.no_grad():
        expected = torch.cat(model(**encoded, output_attentions=True).attentions).numpy()
    errors.append(np.abs(weights - expected).max())
print(max(errors))
