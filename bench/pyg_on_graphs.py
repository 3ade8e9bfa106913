"""PyG's AttentiveFP training rate on a host without RDKit.

mogat-engine CACHE graphs | python bench/pyg_on_graphs.py cuda|cpu
"""

import json
import random
import sys
import time

import torch
from torch_geometric.data import Batch, Data
from torch_geometric.nn.models import AttentiveFP

BATCH = 200


def read_graph(line: str) -> Data:
    graph = json.loads(line)
    ends = torch.tensor(graph["ends"], dtype=torch.long).view(-1, 2).T
    bonds = torch.tensor(graph["bonds"], dtype=torch.float).view(-1, 10)
    return Data(
        x=torch.tensor(graph["atoms"], dtype=torch.float).view(-1, 39),
        edge_index=torch.cat([ends, ends.flip(0)], 1),
        edge_attr=bonds.repeat(2, 1),
        y=torch.randn(1, 1),
    )


def rate(batches: list[Batch], device: str, bf16: bool) -> float:
    """Of the fastest of ten passes, on batches that are on the device already."""
    network = AttentiveFP(39, 200, 1, edge_dim=10, num_layers=2, num_timesteps=2, dropout=0.2)
    adam = torch.optim.Adam(network.to(device).parameters(), weight_decay=1e-5, fused=True)
    seconds = []
    for _ in range(10):
        start = time.perf_counter()
        for batch in batches:
            adam.zero_grad()
            with torch.autocast(device, torch.bfloat16, enabled=bf16):
                predicted = network(batch.x, batch.edge_index, batch.edge_attr, batch.batch)
            loss = (predicted.float() - batch.y).square().mean()
            loss.backward()
            adam.step()
        loss.item()  # waits for the device
        seconds.append(time.perf_counter() - start)
    return len(batches) * BATCH / min(seconds)


def main() -> None:
    device = sys.argv[1]
    torch.set_num_threads(1)
    graphs = [read_graph(line) for line in sys.stdin]
    random.Random(0).shuffle(graphs)
    starts = range(0, len(graphs) - BATCH + 1, BATCH)
    batches = [Batch.from_data_list(graphs[i : i + BATCH]).to(device) for i in starts]
    for bf16 in (False, True):
        speed = round(rate(batches, device, bf16))
        print(json.dumps({"model": "pyg-attentivefp", "bf16": bf16, "molecules_per_second": speed}))


if __name__ == "__main__":
    main()
