"""A sentence-transformers model that also gives what its middle layers make of each token."""

from collections.abc import Sequence
from typing import Any

import torch

from townsfolk.memory.search.embedder import Encoding, encodings

DEPTHS = (1 / 2, 2 / 3, 5 / 6)
"""The last layers keep what a line is about, and have lost much of what it does."""


class Layered(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model
        model[0].auto_model.config.output_hidden_states = True

    def forward(self, ids: Any, mask: Any) -> tuple[Any, Any]:
        output = self.model({"input_ids": ids, "attention_mask": mask})
        layers = output["all_layer_embeddings"]
        states = torch.cat([layers[round(depth * (len(layers) - 1))] for depth in DEPTHS], dim=-1)
        return torch.nn.functional.normalize(output["sentence_embedding"]), states

    def tokenized(self, texts: Sequence[str]) -> tuple[Any, Any]:
        tokens = self.model.tokenizer(
            list(texts),
            padding=True,
            truncation=True,
            max_length=self.model.max_seq_length,
            return_tensors="pt",
        ).to(self.model.device)
        return tokens["input_ids"], tokens["attention_mask"]

    def encode(self, texts: Sequence[str]) -> list[Encoding]:
        ids, mask = self.tokenized(texts)
        with torch.inference_mode():
            vectors, states = (each.float().cpu().numpy() for each in self.eval()(ids, mask))
        return encodings(vectors, states, mask.cpu().numpy())
