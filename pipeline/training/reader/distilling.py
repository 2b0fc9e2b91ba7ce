"""Train a trimmed reader to give the states and the logits of the whole one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import torch
from torch import Tensor
from torch.nn import functional

from pipeline.readers.bert.encoding import Encoded
from pipeline.readers.bert.network import Network

KEY_WEIGHT = 0.2
"""Of the keys' losses beside a teacher's. Keys tell far less than states do, and more noisily."""
_LOGIT_WEIGHT, _STATE_WEIGHT = 0.5, 6.0


def taught(pupil: Network, teacher: Network, batch: Sequence[Encoded]) -> tuple[Tensor, Tensor]:
    """The pupil's logits, and its mean loss for differing from the teacher."""
    with _states_of(teacher) as wanted_states:
        wanted = teacher(batch)
    with _states_of(pupil) as states:
        logits = pupil(batch)
    of_states = [
        functional.mse_loss(own, theirs) / theirs.var(dim=0, correction=0).mean().clamp(min=0.01)
        for own, theirs in zip(states, wanted_states, strict=True)
    ]
    of_logits = functional.smooth_l1_loss(logits, wanted)
    return logits, _LOGIT_WEIGHT * of_logits + _STATE_WEIGHT * torch.stack(of_states).mean()


@contextmanager
def _states_of(network: Network) -> Iterator[list[Tensor]]:
    """What the upper half of its layers compute."""
    states: list[Tensor] = []
    hooks = [
        layer.output.register_forward_hook(lambda _, __, output: states.append(output))
        for layer in network.layers[len(network.layers) // 2 :]
    ]
    try:
        yield states
    finally:
        for hook in hooks:
            hook.remove()
