import random

import pytest

from pipeline.corpus.wikipedia.wikitext import plain_text


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("'''玉山'''在[[臺灣|寶島]]的[[南投縣]]", "玉山在寶島的南投縣"),
        ("去-{zh-cn:悉尼;zh-tw:雪梨}-", "去雪梨"),
        ("去-{zh-hans:悉尼; zh-hk:雪黎; zh-hant:雪梨;}-", "去雪梨"),
        ("去-{A|zh-cn:悉尼}-", "去悉尼"),
        ("姓-{余}-", "姓余"),
        ("甲-{H|zh-cn:悉尼;zh-tw:雪梨}-乙-{T|zh-tw:題}-", "甲乙"),
        ("-{zh-tw:[[雪梨|雪梨市]];zh-cn:-{悉}-尼}-", "雪梨市"),
        ("年份1990-{{nowrap|1995}}-{余}-", "年份1990-1995余"),
        ("高{{convert|3952|m|ft}}", "高3952公尺"),
        ("長{{convert|10|-|20|km|mi|0}}", "長10至20公里"),
        ("高{{convert|5|ft|11|in|cm}}", "高5英尺11英寸"),
        ("人口{{formatnum:23400000}}人", "人口23400000人"),
        ("生於{{birth date|1866|11|02}}", "生於1866年11月2日"),
        ("他（{{bd|1624年|8月27日|1662年|6月23日|鄭}}）", "他（1624年8月27日－1662年6月23日）"),
        ("票價{{某幣|500}}元{{rp|12}}", "票價500元"),
        ("佔{{frac|2|3}}，約10<sup>3</sup>人", "佔2/3，約10^3人"),
        ("名為{{lang|en|Formosa}}或{{lang-pt|Ilha}}", "名為Formosa或Ilha"),
        ("見{{link-en|某港|Some Port}}與{{tsl|en|Some Bay|某灣}}", "見某港與某灣"),
        ("{{Infobox 山|高=1}}\n山高<ref name=a/>。水長<ref>書</ref>。<!-- 註 -->", "山高。水長。"),
        ("[[File:a.jpg|thumb|[[圖]]說]]正文[[分類:山]][[en:Hill]]", "正文"),
        ("見[https://example.org 網站]&amp;<math>\\pi</math>書", "見網站&書"),
        ("三大港：\n* 基隆\n* 高雄\n* 臺中\n完畢", "三大港：基隆；高雄；臺中\n完畢"),
        ("甲\n== 參考資料 ==\n乙\n=== 書 ===\n丙\n== 歷史 ==\n丁", "甲\n丁"),
        (
            ":{| class=x\n|+ 表\n! 山 !! 高度\n|-\n| 玉山 || 3952\n|-\n| 雪山 || 3886\n|}",
            "山：玉山，高度：3952。山：雪山，高度：3886。",
        ),
    ],
)
def test_markup_becomes_what_a_reader_sees(markup, text):
    assert plain_text(markup) == text


def test_broken_markup_keeps_the_prose_before_it():
    generator = random.Random(3)
    pieces = ["{{", "}}", "[[", "]]", "-{", "}-", "|", "\n{|", "\n|}", "\n|-", "\n!", "\n*", "=="]
    pieces += ["<ref>", "</ref>", "<table>", "</table>", "convert", "frac", "bd", "山", "1", ":"]
    for _ in range(400):
        noise = "".join(generator.choices(pieces, k=generator.randrange(16)))
        assert plain_text(f"玉山高3952公尺。\n\n{noise}").startswith("玉山高3952公尺。")
