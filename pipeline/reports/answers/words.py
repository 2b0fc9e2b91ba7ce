"""What the answer view and the spreadsheets call things, in both languages."""

from __future__ import annotations

from pipeline.records import Basis, Flag, Rule, Source, Verdict
from pipeline.words import Words

FLAGS = {
    Flag.NEEDS_FIGURE: Words("Needs a figure", "需要看圖表"),
    Flag.NOT_COVERED: Words("Not in the textbook", "課本未涵蓋"),
    Flag.DISAGREES_WITH_KEY: Words("Check the key", "請檢查解答"),
    Flag.LOW_CONFIDENCE: Words("Low confidence", "信心不足"),
    Flag.NO_EVIDENCE: Words("No evidence found", "找不到依據"),
    Flag.TOO_LONG: Words("Too long to read", "題目過長"),
    Flag.ORDERING: Words("Ordering question", "排序題"),
    Flag.READER_FAILED: Words("The reader failed", "模型未能作答"),
}
RULES = {
    Rule.HIGHEST: Words("The best-supported option", "選依據最強的選項"),
    Rule.NEGATION: Words("Negated: the least-supported option", "否定題：選依據最弱的選項"),
    Rule.ALL_OF_THE_ABOVE: Words("All of the above", "以上皆是"),
    Rule.NONE_OF_THE_ABOVE: Words("None of the above", "以上皆非"),
    Rule.COMBINATION: Words("Each item judged, then combined", "逐項判斷後組合"),
    Rule.EACH_OPTION: Words("Each option judged on its own", "逐一判斷每個選項"),
    Rule.TRUE_FALSE: Words("The statement judged true or false", "判斷敘述的對錯"),
    Rule.FILL_IN: Words("The words that fit the blank", "從依據中找出空格的文字"),
    Rule.LANGUAGE_MODEL: Words("Answered by a language model", "由語言模型作答"),
    Rule.ABSTAINED: Words("Not answered", "未作答"),
}
SOURCES = {
    Source.TEXTBOOK: Words("Textbook", "課本"),
    Source.WIKIPEDIA: Words("Wikipedia", "維基百科"),
    Source.GOLD: Words("Annotated evidence", "標註的依據"),
    Source.EXAM: Words("The exam's passage", "題組文章"),
}
TRUTH = {"T": Words("True", "對"), "F": Words("False", "錯")}
VERDICTS = {
    Verdict.SUPPORTED: Words("Supported", "依據支持"),
    Verdict.CONTRADICTED: Words("Contradicted", "與依據矛盾"),
    Verdict.NOT_STATED: Words("Not stated", "依據未提及"),
}
BASES = {
    Basis.TEXTBOOK: Words("Rests on the textbook", "根據課本"),
    Basis.PASSAGE: Words("Rests on the exam's passage", "根據題組文章"),
    Basis.WIKIPEDIA: Words("Rests on Wikipedia, not on the textbook", "根據維基百科，不是課本"),
    Basis.GENERAL_KNOWLEDGE: Words(
        "Rests on general knowledge, not on the textbook", "根據一般常識，不是課本"
    ),
}
