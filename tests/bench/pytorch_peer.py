"""Prints the seconds of one Cora training epoch in PyTorch Geometric, on one thread.

Usage: pytorch_peer.py gcn|gat [no-input-dropout]
"""

import sys
import time
from statistics import median

import torch
from torch.nn import functional
from torch_geometric.nn import GATConv, GCNConv

from graph_lab.data.cora import cora

torch.set_num_threads(1)
task = cora()
links = task.graph.links(self_loops=False)
x = torch.tensor(task.features.to_dense(), dtype=torch.float32)
edges = torch.stack([torch.tensor(links.columns), torch.tensor(links.rows)])
labels, train = torch.tensor(task.labels), torch.tensor(task.train)
if sys.argv[1] == "gcn":
    first, second = GCNConv(1433, 16, cached=True), GCNConv(16, 7, cached=True)
    rate, activation = 0.5, functional.relu
else:
    first, second = GATConv(1433, 8, heads=8, dropout=0.6), GATConv(64, 7, dropout=0.6)
    rate, activation = 0.6, functional.elu
optimiser = torch.optim.Adam([*first.parameters(), *second.parameters()], 0.01, weight_decay=5e-4)

times = []
for _ in range(60):
    start = time.perf_counter()
    optimiser.zero_grad()
    inputs = x if "no-input-dropout" in sys.argv else functional.dropout(x, rate)
    scores = second(functional.dropout(activation(first(inputs, edges)), rate), edges)
    functional.cross_entropy(scores[train], labels[train]).backward()
    optimiser.step()
    times.append(time.perf_counter() - start)
print(median(times))
