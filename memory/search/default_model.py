"""The default embedder, which the shipped readers and the rules' thresholds were made for."""

from functools import cache
from hashlib import sha256
from pathlib import Path

from safetensors import SafetensorError, safe_open

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
DEFAULT_REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
_LAST_WEIGHTS = "encoder.layer.11.output.dense.weight"
_THEIR_DIGEST = "25667532c2299e0cc5eba1b6215201c49aa020597f3449076335f0ed81119b10"


@cache
def is_default(model: str) -> bool:
    """By its name, or as a copy in a folder. Any further training changes its last layer."""
    if model == DEFAULT_MODEL:
        return True
    try:
        with safe_open(Path(model) / "model.safetensors", "numpy") as weights:
            return sha256(weights.get_tensor(_LAST_WEIGHTS).tobytes()).hexdigest() == _THEIR_DIGEST
    except (OSError, SafetensorError, TypeError):
        return False
