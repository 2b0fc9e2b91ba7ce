"""Keys, corrections, and the account of what was not read."""

import json

from tests.web.materials import PAPER
from tests.web.servers import add_exam

KEYS = "#questions .good"


def test_a_key_file_belongs_to_the_exam_on_screen(page):
    page.drop("#exam .drop", {"解答.txt": "1.A 2.A 3.A", "月考.txt": PAPER})
    page.expect(KEYS, ["Key A"] * 3)
    page.drop("#exam .drop", {"期末考.txt": f"{PAPER}答案：1.B 2.C 3.B"})
    page.expect(f"#key-name, {KEYS}", ["Key B", "Key C", "Key B"])

    page.drop("#exam .drop", {"日記.txt": "今天天氣很好。"})
    assert "日記.txt: No questions were found" in page.wait_for("#exam .error")[0]
    page.drop("#reading .pick", {"更正.txt": "1.B 2.C 3.D"})
    page.expect(f"#exam-name, {KEYS}", ["期末考", "Key B", "Key C", "Key D"])
    page.click("#drop-key")
    page.expect(KEYS, ["Key B", "Key C", "Key B"])


def test_the_advice_of_a_refusal_can_be_followed_on_the_page(page):
    page.drop("#exam .drop", {"題庫.csv": "題目,A,B,C,答案\n哪一座山最高？,雪山,玉山,阿里山,1"})
    assert "Say which number" in page.wait_for("#exam .error")[0]
    page.click("label:has([value=zh])")
    assert "第 2 列：答案 1 的選項編號" in page.texts("#exam .error")[0]
    page.click("#retry [name=first_index] option:last-child")
    page.expect(KEYS, ["解答 B"])

    page.drop("#exam .drop", {"月考.txt": PAPER})
    page.expect("#exam-name", ["月考"])
    page.drop("#exam .drop", {"解答.txt": "1.B 2.C 3.B"})
    page.click("#as-key")
    page.expect(KEYS, ["解答 B", "解答 C", "解答 B"])


def test_an_edit_changes_only_what_was_edited(page, client):
    def edit(place, field, text):
        page.click(f"#questions > li:nth-child({place}) [name=edit]")
        page.type(f"[name={field}]", text)
        page.click("#editor .primary")

    records = [
        {"question": "哪一條河最長？", "options": ["淡水河", "濁水溪"]},
        {"question": "哪一座山最高？", "options": ["雪山", "玉山"], "accepted": []},
        {"question": "", "passage": "最長的河是__3__。", "options": ["淡水河", "濁水溪"]},
    ]
    add_exam(client, {"月考.jsonl": "\n".join(map(json.dumps, records))})
    page.reload()
    page.click(".negated")
    edit(1, "stem", "哪一條河很長？")
    page.expect("#questions > li:has(:checked) p", ["哪一條河很長？"])
    edit(2, "stem", "哪一座山很高？")
    page.expect("#questions > li:nth-child(2) :is(p, .tag)", ["哪一座山很高？", "Voided"])
    edit(3, "key", "E")
    page.expect("#editor .error span", ['the key "E" is outside the 2 options.'])
    page.type("[name=key]", "ｂ")
    page.click("#editor .primary")
    page.expect(KEYS, ["Key B"])


def test_every_problem_is_counted_and_listed_until_it_is_mended(page, client):
    read = [
        f"{n}. 第{n}座山在哪裡？ (A)北部 (B)南部\n答案：{'A' if n > 1 else 'E'}" for n in (1, 3)
    ]
    essays = [f"{n}. 請說明第{n}條河川的特色。" for n in range(4, 12)]
    add_exam(client, {"月考.txt": "\n".join([*read, *essays])})
    page.reload()
    page.expect("#account", ["2 read, 1 with a key, 9 not read"])
    listed = page.find("#problems")
    assert len(page.texts("#problems li")) == 10
    assert listed.get_property("scrollHeight") == listed.get_property("clientHeight")

    page.click("#problems [name=edit]")
    page.type("[name=key]", "A")
    page.click("#editor .primary")
    page.expect("#problems [name=edit], dialog", [])
    page.click("#problems [name=typeIn]")
    page.type("[name=stem]", "第2座山在哪裡？")
    page.type("[name=options]", "北部\n南部")
    page.click("#editor .primary")
    page.expect("#questions .number", ["1", "2", "3"])
    page.click("#problems [name=dismiss]")
    page.expect("#account", ["3 read, 2 with a key, 7 not read"])
    assert len(page.texts("#problems li")) == 7


def test_pasted_statements_are_true_or_false(page):
    page.unfold("#paste")
    page.type("#exam-text", "濁水溪是臺灣最長的河川。\n熱蘭遮城是英國人興建的。")
    page.click("#read-text")
    page.expect("#exam-name, #questions .tag", ["Pasted questions", *["True or false"] * 2])
