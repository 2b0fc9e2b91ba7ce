"""What the answer view and the spreadsheets call things, in both languages."""

from __future__ import annotations

from typing import NamedTuple

from pipeline.records import Flag, Rule, Source


class Wording(NamedTuple):
    zh: str
    en: str


FLAGS = {
    Flag.NEEDS_FIGURE: Wording("需要看圖表", "Needs a figure"),
    Flag.NOT_COVERED: Wording("課本未涵蓋", "Not in the textbook"),
    Flag.DISAGREES_WITH_KEY: Wording("請檢查解答", "Check the key"),
    Flag.LOW_CONFIDENCE: Wording("信心不足", "Low confidence"),
    Flag.NO_EVIDENCE: Wording("找不到依據", "No evidence found"),
    Flag.TOO_LONG: Wording("題目過長", "Too long to read"),
    Flag.ORDERING: Wording("排序題", "Ordering question"),
    Flag.READER_FAILED: Wording("模型未能作答", "The reader failed"),
}
RULES = {
    Rule.HIGHEST: Wording("選依據最強的選項", "The best-supported option"),
    Rule.NEGATION: Wording("否定題：選依據最弱的選項", "Negated: the least-supported option"),
    Rule.ALL_OF_THE_ABOVE: Wording("以上皆是", "All of the above"),
    Rule.NONE_OF_THE_ABOVE: Wording("以上皆非", "None of the above"),
    Rule.COMBINATION: Wording("逐項判斷後組合", "Each item judged, then combined"),
    Rule.EACH_OPTION: Wording("逐一判斷每個選項", "Each option judged on its own"),
    Rule.TRUE_FALSE: Wording("判斷敘述的對錯", "The statement judged true or false"),
    Rule.LANGUAGE_MODEL: Wording("由語言模型作答", "Answered by a language model"),
    Rule.ABSTAINED: Wording("未作答", "Not answered"),
}
SOURCES = {
    Source.TEXTBOOK: Wording("課本", "Textbook"),
    Source.WIKIPEDIA: Wording("維基百科", "Wikipedia"),
    Source.GOLD: Wording("標註的依據", "Annotated evidence"),
    Source.EXAM: Wording("題組文章", "The exam's passage"),
}
TRUTH = {"T": Wording("對", "True"), "F": Wording("錯", "False")}
