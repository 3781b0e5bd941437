"""A network of four layers that sorts crops into background, person and vehicle."""
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from .crops import PADDED, SIDE, Array

STEPS, BATCH = 500, 64


def _inputs(pictures: Array, random: np.random.RandomState | None = None) -> Any:
    """The middle of each crop, or with `random` a jittered and mirrored part, without its own mean and contrast."""
    inputs, count = torch.from_numpy(pictures.astype("f4"))[:, None], len(pictures)
    if random is None:
        middle = slice((PADDED - SIDE) // 2, (PADDED + SIDE) // 2)
        inputs = inputs[..., middle, middle]
    else:
        warp, zoom = np.zeros((count, 2, 3), "f4"), SIDE / PADDED * np.exp(random.uniform(-0.12, 0.12, count))
        warp[:, 0, 0], warp[:, 1, 1] = zoom * random.choice([-1, 1], count), zoom
        warp[:, :, 2] = random.uniform(-0.07, 0.07, (count, 2))
        grid = functional.affine_grid(torch.from_numpy(warp), [count, 1, SIDE, SIDE], align_corners=False)
        inputs = functional.grid_sample(inputs, grid, padding_mode="border", align_corners=False)
    return (inputs - inputs.mean((2, 3), True)) / (inputs.std((2, 3), keepdim=True) + 2)


def train(pictures: Array, kinds: Array, seed: int) -> Any:
    """Half of each batch is background, and a quarter each people and vehicles."""
    torch.manual_seed(seed)
    random = np.random.RandomState(seed)
    layers: list[Any] = []
    for before, after, size, stride in (1, 16, 5, 2), (16, 32, 3, 2), (32, 32, 3, 1), (32, 48, 3, 2):
        layers += nn.Conv2d(before, after, size, stride, size // 2, bias=False), nn.BatchNorm2d(after), nn.ReLU()
    network = nn.Sequential(*layers, nn.Flatten(), nn.Dropout(0.3), nn.Linear(48 * 16, 3))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    plan = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=STEPS)
    pools = [(np.flatnonzero(kinds == kind), BATCH // share) for kind, share in enumerate((2, 4, 4)) if kind in kinds]
    for _ in range(STEPS):
        batch = np.concatenate([random.choice(pool, count) for pool, count in pools])
        guesses = network(_inputs(pictures[batch], random))
        loss = functional.cross_entropy(guesses, torch.from_numpy(kinds[batch]), label_smoothing=0.05)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        plan.step()
    return network.eval()


def score(network: Any, pictures: Array) -> Any:
    """For each crop, the logarithm of each kind's probability."""
    with torch.no_grad():
        batches = [network(_inputs(pictures[first:first + 512])) for first in range(0, len(pictures), 512)]
        return torch.cat(batches).log_softmax(1).numpy()
