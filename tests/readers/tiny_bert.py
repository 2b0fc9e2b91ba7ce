"""A small random BERT that knows the demo's characters."""

import torch
from transformers import BertConfig, BertModel

from pipeline.cli import demo
from pipeline.text import fold


def make_tiny_bert(folder):
    text = demo.LESSONS.read_text(encoding="utf-8") + demo.EXAM.read_text(encoding="utf-8")
    vocabulary = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *sorted(set(fold(text)) - set(" \n")),
    ]
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        initializer_range=0.1,
    )
    BertModel(config).save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(vocabulary), encoding="utf-8")
    return folder
