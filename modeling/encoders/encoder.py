"""A Hugging Face encoder that turns usages into vectors of their targets."""

import hashlib
import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
import transformers
from huggingface_hub import try_to_load_from_cache
from torch.nn.functional import embedding_bag
from transformers import AutoConfig, AutoModel, AutoTokenizer

from annotation.formats.dataset import Usage
from annotation.formats.errors import InputError
from modeling.encoders.windows import windows
from modeling.progress import Progress, silent

log = logging.getLogger(__name__)

TOKENS_IN_BATCH = {"cpu": 2048, "cuda": 32768}


class Encoder:
    """Loads no remote code and no pickles. `name` is a hub name or a folder."""

    def __init__(self, name: str, window: int = 128) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            config = AutoConfig.from_pretrained(name, trust_remote_code=False)
            self.tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            model = AutoModel.from_pretrained(
                name, trust_remote_code=False, use_safetensors=True, dtype=torch.float32
            )
        except (OSError, ValueError) as error:
            cause = str(error).strip().splitlines()[0]
            raise InputError(
                f"The model {name} could not be loaded. Check its name, and that it has safetensors weights "
                f"and needs no code of its own. ({cause})"
            ) from error
        self.revision = _revision(name)
        self.depth: int = config.num_hidden_layers
        self.window = min(window, self.tokenizer.model_max_length)
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self.dtype = torch.bfloat16 if _has_bfloat16(self.device) else torch.float32
        self.model = (model.get_encoder() if config.is_encoder_decoder else model).to(self.device).eval()
        log.info("Loaded %s (%d layers) on %s, computing in %s", name, self.depth, self.device, self.dtype)

    def encode(
        self, usages: Sequence[Usage], layers: Sequence[int], progress: Progress = silent
    ) -> np.ndarray:
        """The mean of the target's subwords, as (usages, layers, dimensions).

        Layer 0 is the embeddings and -1 the last.
        """
        for layer in layers:
            if not -self.depth - 1 <= layer <= self.depth:
                raise InputError(f"The model has {self.depth} layers, so it has no layer {layer}.")
        cut = windows(self.tokenizer, usages, self.window)
        # Usages in one sentence often have the same window, which is then encoded once.
        sharing: dict[tuple[int, ...], list[int]] = {}
        for index in sorted(range(len(cut)), key=lambda index: -len(cut[index].tokens)):
            sharing.setdefault(tuple(cut[index].tokens), []).append(index)
        total, done = sum(map(len, sharing)), 0
        vectors = []
        with torch.inference_mode(), torch.autocast(self.device, self.dtype, self.dtype != torch.float32):
            for batch in self._batches(list(sharing)):
                targets = [[cut[index].target for index in sharing[tokens]] for tokens in batch]
                vectors.append(self._pool(batch, targets, layers))
                done += sum(map(len, batch))
                progress(done / total, f"Encoding {len(cut):,} usages")
        return np.concatenate(vectors)[np.argsort(np.concatenate(list(sharing.values())))]

    def _batches(self, longest_first: list[tuple[int, ...]]) -> Iterator[list[tuple[int, ...]]]:
        start = 0
        while start < len(longest_first):
            end = start + max(1, TOKENS_IN_BATCH[self.device] // len(longest_first[start]))
            yield longest_first[start:end]
            start = end

    def _pool(
        self, batch: list[tuple[int, ...]], targets: list[list[list[int]]], layers: Sequence[int]
    ) -> np.ndarray:
        """For each window, `targets` has the positions of each of its usages."""
        shape = (len(batch), len(batch[0]))
        tokens = torch.full(shape, self.tokenizer.pad_token_id or 0)
        attention = torch.zeros(shape, dtype=torch.long)
        for row, window in enumerate(batch):
            tokens[row, : len(window)] = torch.tensor(window)
            attention[row, : len(window)] = 1
        cells = [[row * shape[1] + at for at in target] for row in range(shape[0]) for target in targets[row]]
        states = self.model(
            input_ids=tokens.to(self.device),
            attention_mask=attention.to(self.device),
            output_hidden_states=True,
        ).hidden_states  # layers + 1 of (batch, tokens, dimensions)
        flat = torch.tensor([cell for target in cells for cell in target], device=self.device)
        starts = torch.tensor([0, *map(len, cells[:-1])], device=self.device).cumsum(0)
        means = [embedding_bag(flat, states[layer].float().flatten(0, 1), starts) for layer in layers]
        return torch.stack(means, 1).cpu().numpy()


def _revision(name: str) -> str:
    """The hub's commit, or for a folder a hash of its weights."""
    if not Path(name).is_dir():
        return Path(str(try_to_load_from_cache(name, "config.json"))).parent.name
    digest = hashlib.sha256()
    for path in sorted(Path(name).glob("*.safetensors")):
        with path.open("rb") as weights:
            digest.update(hashlib.file_digest(weights, "sha256").digest())
    return f"sha256:{digest.hexdigest()}"


def _has_bfloat16(device: str) -> bool:
    """In hardware: emulated bfloat16 is slower than float32."""
    if device == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu._is_avx512_bf16_supported())
