import threading
import zlib

import numpy as np

from townsfolk.memory.base.words import terms
from townsfolk.memory.search.model_process import ModelError

DIMENSIONS = 512


class WordsEmbedder:
    """Texts are alike as far as they share words. It can be stalled or broken."""

    def __init__(self, name="words", dimensions=DIMENSIONS):
        self.name = name
        self.standard = True
        self.dimensions = dimensions
        self.embedded = []
        self.broken = False
        self.running = threading.Event()
        self.running.set()

    def embed(self, texts):
        self.running.wait()
        if self.broken:
            raise ModelError("The embedder 'words' failed: no such model.")
        self.embedded += texts
        vectors = np.zeros((len(texts), self.dimensions), dtype=np.float32)
        for row, text in enumerate(texts):
            for term in terms(text) or [text]:
                vectors[row, zlib.crc32(term.encode()) % self.dimensions] += 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def close(self):
        self.running.set()


class Remembering:
    """The real model, asked once for each text, as many tests say the same."""

    def __init__(self, embedder):
        self.name, self.standard = embedder.name, embedder.standard
        self._embedder = embedder
        self._known, self._encoded = {}, {}

    def encode(self, texts):
        if new := [text for text in texts if text not in self._encoded]:
            self._encoded |= zip(new, self._embedder.encode(new), strict=True)
        return [self._encoded[text] for text in texts]

    def embed(self, texts):
        if new := [text for text in texts if text not in self._known]:
            self._known |= zip(new, self._embedder.embed(new), strict=True)
        return np.stack([self._known[text] for text in texts])

    def close(self):
        """The model outlives each town that uses it."""
