"""Prints the seconds of 200 Cora epochs in PyTorch Geometric, written for speed.

The features stay sparse, in `embedding_bag`, so that dropout touches only the words that are there.
The GCN's adjacency is normalised once, as CSR. Each layout and thread count is tried, and the best
counts. Usage: pytorch_peer.py gcn|gat CORA.npz
"""

import os
import sys
import time
import warnings
from itertools import product
from statistics import median

import numpy as np
import torch
from torch.nn import functional
from torch_geometric.nn import GATConv, GCNConv
from torch_geometric.utils import add_self_loops, to_torch_csr_tensor

warnings.simplefilter("ignore")
cora = {name: torch.tensor(array) for name, array in np.load(sys.argv[2]).items()}
offsets = torch.searchsorted(cora["papers"], torch.arange(len(cora["labels"])))
train, labels = cora["train"], cora["labels"][cora["train"]]


def epoch_seconds(model, threads, as_csr):
    torch.set_num_threads(threads)
    edges = cora["edge_index"]
    if model == "gcn":
        first, second = GCNConv(16, 16, cached=True), GCNConv(16, 7, cached=True)
        width, rate, activation = 16, 0.5, functional.relu
    else:
        options = {"dropout": 0.6, "add_self_loops": False}
        first, second = GATConv(64, 8, heads=8, **options), GATConv(64, 7, **options)
        width, rate, activation, edges = 64, 0.6, functional.elu, add_self_loops(edges)[0]
    edges = to_torch_csr_tensor(edges) if as_csr else edges
    first.lin = torch.nn.Identity()  # the bag of words takes its place
    table = torch.nn.init.xavier_uniform_(torch.nn.Parameter(torch.empty(1433, width)))
    parameters = [table, *first.parameters(), *second.parameters()]
    optimiser = torch.optim.Adam(parameters, 0.01, weight_decay=5e-4, fused=True)
    times = []
    for _ in range(60):
        start = time.perf_counter()
        optimiser.zero_grad()
        kept = functional.dropout(cora["values"], rate)
        h = functional.embedding_bag(
            cora["words"], table, offsets, mode="sum", per_sample_weights=kept
        )
        scores = second(functional.dropout(activation(first(h, edges)), rate), edges)
        functional.cross_entropy(scores[train], labels).backward()
        optimiser.step()
        times.append(time.perf_counter() - start)
    return median(times)


ways = product({1, min(2, os.cpu_count()), min(8, os.cpu_count())}, (True, False))
print(200 * min(epoch_seconds(sys.argv[1], *way) for way in ways))
