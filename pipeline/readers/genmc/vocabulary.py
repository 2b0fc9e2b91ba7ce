"""Text to a backbone's tokens, and a clue back to text."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from transformers import PreTrainedTokenizerBase

from pipeline.text.folding import HAN, fold

_HAN = re.compile(f"[{HAN}]")
_WORD_PIECE_GAPS = re.compile(f"(?<=[{HAN}、。]) | (?=[{HAN}、。])|##")
_RARE_CHARACTER = "\U0002a6a5"
_LEAST_KNOWN_SHARE = 0.5


class Vocabulary:
    def __init__(self, tokenizer: PreTrainedTokenizerBase, *, always_fold: bool) -> None:
        self._tokenizer, self._always_fold = tokenizer, always_fold
        self._known: dict[str, bool] = {}
        bare, framed = self.ids("a"), tokenizer("a").input_ids
        start = framed.index(bare[0])
        self.opening: list[int] = framed[:start]
        self.closing: list[int] = framed[start + len(bare) :]
        end = tokenizer.eos_token_id
        self.end: int = tokenizer.sep_token_id if end is None else end
        # Word pieces take one token for a character, and byte pairs as many as four.
        self.most_per_character = max(len(self.ids(_RARE_CHARACTER)), 1)

    def ids(self, text: str) -> list[int]:
        """Only Chinese is folded, and a "</s>" typed in an exam is text."""
        if self._always_fold or _HAN.search(text):
            text = fold(text)
        text = text.encode(errors="replace").decode()  # tokenizers refuse a lone surrogate
        encoded = self._tokenizer(
            text, add_special_tokens=False, split_special_tokens=True, verbose=False
        )
        return list(encoded.input_ids)

    def frame(self, ids: Sequence[int]) -> list[int]:
        return [*self.opening, *ids, *self.closing]

    def text(self, ids: Sequence[int]) -> str:
        return _WORD_PIECE_GAPS.sub(
            "", self._tokenizer.decode(ids, skip_special_tokens=True)
        ).strip()

    def represents(self, texts: Iterable[str]) -> bool:
        """Letters are counted, as a whole sentence in a strange script can be one unknown token."""
        letters = Counter(letter for text in texts for letter in text if letter.isalpha())
        for letter in letters.keys() - self._known.keys():
            self._known[letter] = self._tokenizer.unk_token_id not in self.ids(letter)
        known = sum(count for letter, count in letters.items() if self._known[letter])
        return known >= _LEAST_KNOWN_SHARE * letters.total()
