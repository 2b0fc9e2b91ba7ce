"""An encoder-decoder built from a BERT, for a language that has no pretrained one at hand."""

from __future__ import annotations

import copy
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoTokenizer, BertForMaskedLM, BertModel

from pipeline.readers.base import Prompt
from pipeline.readers.base_model import base_folder
from pipeline.readers.bert.encoding import MAX_POSITIONS, Encoded, Layout
from pipeline.readers.genmc.backbone import Backbone, adapt
from pipeline.readers.genmc.bert_states import BertStates
from pipeline.readers.genmc.folder import Design
from pipeline.readers.genmc.vocabulary import Vocabulary

# The first layer knows how to take embeddings, and the last how to feed the masked-word head.
_DECODER_LAYERS = (0, -1)
_SPECIAL_TOKENS = 5


class BertBackbone(Backbone):
    def __init__(self, design: Design) -> None:
        super().__init__()
        self.encoder = BertStates(design)
        del self.encoder.head
        folder = base_folder(design.base)
        # A Chinese BERT has no capital letters, so Latin text needs folding too.
        self.vocabulary = Vocabulary(AutoTokenizer.from_pretrained(folder), always_fold=True)
        self.lead = self.vocabulary.opening
        self.width, self.positions = self.encoder.bert.config.hidden_size, MAX_POSITIONS

        whole = BertForMaskedLM.from_pretrained(folder, dtype=torch.float32)
        self.decoder = _decoder_from(whole.bert)
        adapt(self.decoder, design.rank)
        self.decoder.embeddings = self.encoder.bert.embeddings
        self.transform = whole.cls.predictions.transform
        self.head = whole.cls.predictions.decoder.requires_grad_(False)
        self.head.weight = self.decoder.embeddings.word_embeddings.weight

    def freeze_decoder(self) -> None:
        super().freeze_decoder()
        self.transform.requires_grad_(False)

    def evidence_room(self, taken: int) -> int:
        return self.positions - taken - _SPECIAL_TOKENS

    def encode(self, sequences: Sequence[list[int]]) -> list[Tensor]:
        def unmarked(ids: list[int]) -> Encoded:
            zeros = np.zeros(len(ids), dtype=np.int64)
            return Encoded(zeros + ids, np.arange(len(ids)), zeros, zeros, zeros, Layout.ONE_PASS)

        return self.encoder.states(list(map(unmarked, sequences)))

    def encode_pairs(self, prompts: Sequence[Prompt]) -> list[list[Tensor]]:
        return [list(map(torch.cat, pairs)) for pairs in self.encoder.pairs(prompts)]

    def logits(self, states: Tensor) -> Tensor:
        return self.head(self.transform(states))


def _decoder_from(bert: BertModel) -> BertModel:
    """No weight is left random, so the same BERT always gives the same decoder."""
    config = copy.deepcopy(bert.config)
    config.is_decoder = config.add_cross_attention = True
    config.num_hidden_layers = len(_DECODER_LAYERS)
    config.vocab_size = config.pad_token_id + 1  # it will be given the encoder's embeddings
    decoder: nn.Module = BertModel(config, add_pooling_layer=False)
    for layer, depth in zip(decoder.encoder.layer, _DECODER_LAYERS, strict=True):
        source = bert.encoder.layer[depth]
        layer.load_state_dict(source.state_dict(), strict=False)
        layer.crossattention.load_state_dict(source.attention.state_dict())
    return decoder
