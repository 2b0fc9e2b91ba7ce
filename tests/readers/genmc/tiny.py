"""Tiny, randomly initialised backbones, and model-written questions for them."""

import string
from dataclasses import replace

import torch
from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers, processors
from transformers import (
    BartConfig,
    BartForConditionalGeneration,
    PreTrainedTokenizerFast,
    T5Config,
    T5ForConditionalGeneration,
)

from pipeline.planning.plan import make_plan
from pipeline.readers.base import Prompt
from pipeline.records import Citation, Item, Key, Passage, Question, Source
from pipeline.training.reader.examples import label
from tests.readers.bert.tiny_bert import make_tiny_bert

KINDS = ("t5", "bart", "bert")


def item(stem, options, answer, evidence=""):
    question = Question(stem, stem, tuple(options.split("|")))
    return Item(question, Key((answer,)), evidence=(evidence,) if evidence else None)


ENGLISH = [
    item("What do bees make?", "silk|honey|warm milk", "B", "Bees make honey."),
    item("Which is cold?", "ice|fire", "A"),
    item("Where does a ship stay when the wind is strong?", "hill|farm|sky|port", "D"),
    item("Who bakes?", "a pilot|a vet|a baker", "C", "A baker works at night."),
]
CHINESE = [
    item("蜜蜂會釀什麼？", "絲|蜂蜜|熱牛奶", "B", "蜜蜂採花釀蜜。"),
    item("哪個很冷？", "冰塊|火", "A"),
    item("風浪很大的時候，漁船會停在哪裡？", "山上|農場|天空|漁港", "D"),
    item("誰烤麵包？", "機師|獸醫|師傅", "C", "師傅在夜裡工作。"),
]
NEGATED = item("下列何者不是水果？", "香蕉|石頭|西瓜", "B")
ALL_RIGHT = item("哪個是水果？", "香蕉|西瓜|以上皆是", "C")


def items_for(kind):
    return CHINESE if kind == "bert" else ENGLISH


def prompt(one, clue=""):
    cited = [Citation(Passage(Source.GOLD, "", text), text) for text in one.evidence or ()]
    return Prompt(replace(make_plan(one.question), clue=clue), tuple(cited))


def example(one):
    return label(prompt(one), one.key.accepted[0])


def backbone(kind, root):
    """The folder of a backbone, which is made on first use."""
    folder = root / f"tiny-{kind}"
    if folder.exists():
        return str(folder)
    if kind == "bert":
        texts = (
            text
            for one in (*CHINESE, NEGATED, ALL_RIGHT)
            for text in (one.question.stem, *one.question.options, *(one.evidence or ()))
        )
        make_tiny_bert(folder, "".join(texts) + string.ascii_lowercase + "對^")
    else:
        torch.manual_seed(0)
        for part in _seq2seq(kind):
            part.save_pretrained(folder)
    return str(folder)


def _seq2seq(kind):
    """T5 knows only ASCII; BART spells anything in bytes."""
    letters = string.printable if kind == "t5" else sorted(pre_tokenizers.ByteLevel.alphabet())
    ids = {token: at for at, token in enumerate(["<pad>", "</s>", "<unk>", "<s>", *letters])}
    core = Tokenizer(models.WordLevel(ids, unk_token="<unk>"))
    steps = [pre_tokenizers.ByteLevel(add_prefix_space=False)] if kind == "bart" else []
    split = pre_tokenizers.Split(Regex("."), "isolated")
    core.pre_tokenizer = pre_tokenizers.Sequence([*steps, split])
    core.decoder = decoders.Fuse() if kind == "t5" else decoders.ByteLevel()
    core.post_processor = processors.TemplateProcessing(
        "$A </s>" if kind == "t5" else "<s> $A </s>", special_tokens=[("</s>", 1), ("<s>", 3)]
    )
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=core,
        pad_token="<pad>",
        eos_token="</s>",
        unk_token="<unk>",
        bos_token="<s>",
    )
    shared = {"vocab_size": len(ids), "d_model": 32, "pad_token_id": 0, "eos_token_id": 1}
    if kind == "t5":
        sizes = {"d_kv": 16, "d_ff": 32, "num_layers": 1, "num_heads": 2}
        config = T5Config(**shared, **sizes, decoder_start_token_id=0)
        return T5ForConditionalGeneration(config), tokenizer
    sizes = {
        f"{side}_{name}": size
        for side in ("encoder", "decoder")
        for name, size in (("layers", 1), ("attention_heads", 2), ("ffn_dim", 32))
    }
    config = BartConfig(
        **shared,
        **sizes,
        bos_token_id=3,
        decoder_start_token_id=1,
        forced_eos_token_id=None,
        max_position_embeddings=128,
        init_std=0.2,
    )
    return BartForConditionalGeneration(config), tokenizer
