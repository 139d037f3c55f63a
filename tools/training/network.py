"""Fitting the part of the reader that looks at one embedder's encoding."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch.nn import Linear, functional

from townsfolk.actors.dialogue.understanding.weights import Network
from townsfolk.actors.model.reading import OUTPUTS
from townsfolk.memory.search.embedder import Encoding
from townsfolk.tools.training.targets import SEED, Targets

EPOCHS = 10
BATCH = 64
LEARNING_RATE = 2e-3
WARM_UP = 0.1
WEIGHT_DECAY = 0.05
TOKEN_UNITS, VECTOR_UNITS, HIDDEN_UNITS = 512, 256, 384
INPUT_DROPOUT, POOLED_DROPOUT, HIDDEN_DROPOUT = 0.15, 0.25, 0.1
USUAL_SCORE = -3.5
"""Where the outputs start, as most lines have any one label only rarely."""
LENGTH_JITTER = 3
"""Lines of like length share a batch, which spares padding. This varies the batches between epochs."""


class _Learner(torch.nn.Module):  # type: ignore[misc]
    """`Network`, for a batch and with dropout."""

    def __init__(self, like: Encoding) -> None:
        super().__init__()
        self.tokens = Linear(like.states.shape[1], TOKEN_UNITS)
        self.vector = Linear(len(like.vector), VECTOR_UNITS)
        self.hidden = Linear(2 * TOKEN_UNITS + VECTOR_UNITS, HIDDEN_UNITS)
        self.output = Linear(HIDDEN_UNITS, len(OUTPUTS))
        torch.nn.init.constant_(self.output.bias, USUAL_SCORE)

    def forward(self, batch: Sequence[Encoding]) -> Any:
        states = torch.nn.utils.rnn.pad_sequence(
            [torch.from_numpy(each.states) for each in batch], True
        ).float()
        vectors = torch.from_numpy(np.stack([each.vector for each in batch]))
        lengths = torch.tensor([[len(each.states)] for each in batch])
        is_real = (torch.arange(states.shape[1]) < lengths).unsqueeze(-1)
        kept = functional.dropout(torch.ones_like(states[:, :1]), INPUT_DROPOUT)
        found = self.tokens(_standardised(states) * kept).relu() * is_real
        gist = self.vector(functional.dropout(_standardised(vectors), INPUT_DROPOUT)).relu()
        pooled = torch.cat((found.amax(dim=1), found.sum(dim=1) / lengths, gist), dim=1)
        hidden = self.hidden(functional.dropout(pooled, POOLED_DROPOUT)).relu()
        return self.output(functional.dropout(hidden, HIDDEN_DROPOUT))


def _standardised(rows: Any) -> Any:
    return functional.layer_norm(rows, rows.shape[-1:])


def fit_network(encodings: Sequence[Encoding], targets: Targets, advance: Callable[[int], None]) -> Network:
    """Advances by one for each epoch."""
    torch.manual_seed(SEED)
    random, learner = np.random.default_rng(SEED), _Learner(encodings[0])
    holds, judged = (torch.tensor(each, dtype=torch.float32) for each in targets)
    lengths, batches = np.array([len(each.states) for each in encodings]), -(-len(encodings) // BATCH)
    optimiser = torch.optim.AdamW(learner.parameters(), weight_decay=WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, LEARNING_RATE, EPOCHS * batches, pct_start=WARM_UP
    )
    for _ in range(EPOCHS):
        by_length = np.array_split(np.argsort(lengths + LENGTH_JITTER * random.random(len(lengths))), batches)
        for rows in (by_length[place] for place in random.permutation(batches)):
            scores = learner([encodings[row] for row in rows])
            optimiser.zero_grad()
            functional.binary_cross_entropy_with_logits(scores, holds[rows], judged[rows]).backward()
            optimiser.step()
            schedule.step()
        advance(1)
    return Network(*(each.detach().numpy().T for each in learner.parameters()))
