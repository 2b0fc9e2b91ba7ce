"""A small random DeBERTa-v3 with an entailment head, which knows the characters of a text."""

import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import DebertaV2Config, DebertaV2ForSequenceClassification

from pipeline.text.folding import fold

SPECIAL = ["[PAD]", "[CLS]", "[SEP]", "[UNK]"]


def make_tiny_deberta(folder, text):
    # The Russian word is there to be dropped, which moves every row after it.
    pieces = [*SPECIAL, "▁", "▁слово", *sorted(set(fold(text)) - set(" \n"))]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=3))
    tokenizer.add_special_tokens(SPECIAL)
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.post_processor = processors.TemplateProcessing(
        single="[CLS] $A [SEP]",
        pair="[CLS] $A [SEP] $B [SEP]",
        special_tokens=[("[CLS]", 1), ("[SEP]", 2)],
    )
    torch.manual_seed(0)
    config = DebertaV2Config(
        vocab_size=len(pieces),
        hidden_size=32,
        pooler_hidden_size=32,
        num_hidden_layers=3,
        num_attention_heads=2,
        intermediate_size=32,
        initializer_range=0.2,
        relative_attention=True,
        position_buckets=16,
        pos_att_type=["p2c", "c2p"],
        share_att_key=True,
        norm_rel_ebd="layer_norm",
        position_biased_input=False,
        id2label={0: "contradiction", 1: "entailment", 2: "neutral"},
    )
    DebertaV2ForSequenceClassification(config).save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder
