"""Loading someone else's weights without running anything that they name.

transformers' own switches are not enough. With `use_safetensors`, a config or an index can still name a
pickle, and without `trust_remote_code`, a config can still have a kernel fetched from the hub and imported.
"""

from typing import NoReturn
from unittest.mock import patch

import torch
from transformers import AutoModel, PreTrainedConfig, PreTrainedModel
from transformers.integrations import hub_kernels


def _refuse(*_: object, **__: object) -> NoReturn:
    raise ValueError("It asks for a pickle or for code from the hub.")


def load_weights(name: str, config: PreTrainedConfig) -> PreTrainedModel:
    """OSError or ValueError if it cannot be done."""
    if getattr(config, "quantization_config", None):  # its kernels would be fetched at the first batch
        raise ValueError("It is quantized.")
    with (
        patch.object(torch, "load", _refuse),
        patch.object(hub_kernels, "get_kernel_hub", _refuse, create=True),
    ):
        return AutoModel.from_pretrained(
            name,
            trust_remote_code=False,
            use_safetensors=True,
            dtype=torch.float32,
            attn_implementation=None,
            experts_implementation=None,
        )
