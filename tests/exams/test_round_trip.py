"""Random exams, written in random styles, read back equal."""

import random
from contextlib import suppress

import pytest

from pipeline.errors import InputError
from tests.exams.readings import brief

WORDS = ["臺灣", "河川", "港口", "稻米", "居民", "1895年", "約3.5公里", "政府", "山脈", "貿易"]
NUMBERS = ["{}.", "{}、", "{}．", "{}. "]
LABELS = [
    [f"({letter})" for letter in "ABCDEF"],
    [f"（{letter}）" for letter in "ＡＢＣＤＥＦ"],
    [f"{letter}." for letter in "ABCDEF"],
    [f"{letter}、" for letter in "ABCDEF"],
    [f"({digit})" for digit in "123456"],
    list("①②③④⑤⑥"),
]
KEYED = {
    "slot first": "（ {key} ）{number}{body}",
    "slot second": "{number}（ {key} ）{body}",
    "label": "{number}{body}\n答案：{key}",
    "explained": "（　）{number}{body}\n【答案】{key}\n【解析】課本說得很清楚。",
    "list": "（　）{number}{body}",
}


def phrase(chance, most):
    return "".join(chance.choices(WORDS, k=chance.randint(1, most)))


def write_exam(chance):
    number, labels = chance.choice(NUMBERS), chance.choice(LABELS)
    style, gap = chance.choice(list(KEYED)), chance.choice(["", " ", "　", "\n"])
    restart, count = chance.random() < 0.5, 0
    lines, listed, expected = ["山海國小期末評量", "班級：　姓名："], [], []
    for heading in ("一、是非題", "二、選擇題"):
        size, count = chance.randint(2, 12), 0 if restart else count
        lines.append(f"{heading}（共{size}題）")
        pairs = []
        for _ in range(size):
            count += 1
            if "是非" in heading:
                stem, options, key = f"據說{phrase(chance, 6)}。", [], chance.choice("TF")
                mark = "○" if key == "T" else "╳"
            else:
                stem = f"{chance.choice(['關於', '1624年'])}{phrase(chance, 6)}，何者正確？"
                options = [phrase(chance, 3) for _ in range(chance.randint(2, 6))]
                key = mark = "ABCDEF"[chance.randrange(len(options))]
            body = gap.join([stem, *map(str.__add__, labels, options)])
            body = body.replace("，", "，\n") if chance.random() < 0.3 else body
            lines.append(KEYED[style].format(key=mark, number=number.format(count), body=body))
            lines += chance.choice([[], [], [""], [f"第 {count} 頁，共 30 頁"]])
            pairs.append(f"{count}.{mark}")
            expected.append((stem, "|".join(options), key))
        listed.append(" ".join(pairs))
    return "\n".join(lines + (["參考答案", *listed] if style == "list" else [])), expected


@pytest.mark.parametrize("seed", range(150))
def test_a_random_exam_reads_back_equal(read, seed):
    text, expected = write_exam(random.Random(seed))
    exam = read(text)
    assert (brief(exam), exam.problems) == (expected, ())


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.csv", "a.gift", "a.html"])
def test_a_damaged_exam_gives_questions_or_a_message(read, name):
    chance = random.Random(name)
    for _ in range(30):
        pieces = list(write_exam(chance)[0])
        for _ in range(40):
            at = chance.randrange(len(pieces))
            pieces[at : at + chance.randint(0, 4)] = chance.choice('\n\t()（）1２.A①,"{}#答|')
        with suppress(InputError):
            assert read("".join(pieces), name).items
