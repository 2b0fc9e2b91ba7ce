import pytest

from pipeline.documents import limits
from pipeline.documents.encodings import decode, read_text
from pipeline.documents.formats import detect_format
from pipeline.documents.lines import base_text
from pipeline.errors import InputError
from tests.documents.builders import write_docx

TRADITIONAL = "1.臺灣最長的河是？\n(A)濁水溪"
UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(TRADITIONAL, encoding) for encoding in (*UNICODE, "cp950", "gb18030")]
    + [("1.中国最长的河是？", "gb18030"), ("深水埗在哪一個地區？", "big5hkscs")],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_the_encoding_is_detected(text, encoding, line_end):
    assert decode(text.replace("\n", line_end).encode(encoding), "a.txt")[0] == text


def test_a_guess_is_reported_and_can_be_overridden():
    data = TRADITIONAL.encode("cp950")
    assert "cp950" in decode(data, "a.txt")[1][0]
    assert decode(data, "a.txt", "big5") == (TRADITIONAL, ())
    with pytest.raises(InputError, match="line 1: The bytes are not utf-8"):
        decode(data, "a.txt", "utf-8")
    with pytest.raises(InputError, match="not a text encoding"):
        decode(data, "a.txt", "klingon")


@pytest.mark.parametrize("encoding", ["utf-8", "cp950", "gb18030"])
def test_blanks_and_symbols_are_no_sign_of_a_wrong_encoding(encoding):
    text = "班級：＿＿＿＿＿＿　姓名：＿＿＿＿＿＿\n回答第1～2題\n"
    text += "（○）1.歐元的符號是€。\n（×）2.＿＿＿"
    assert decode(text.encode(encoding), "a.txt")[0] == text


@pytest.mark.parametrize("encoding", ["cp950", "big5hkscs"])
def test_both_editions_of_big5_keep_their_circled_digits(encoding):
    text = "1.臺灣最長的河是？①淡水河②濁水溪③高屏溪④曾文溪"
    assert decode(text.encode(encoding), "a.txt")[0] == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp950", "gb18030"])
@pytest.mark.parametrize("text", ["1.○ 2.× 3.×", "答案\n1-5 CADBB"])
def test_a_list_of_keys_has_no_prose_to_go_by(text, encoding):
    assert decode(text.encode(encoding), "a.txt")[0] == text


def test_look_alikes_are_mended_and_variants_are_kept():
    assert base_text("⼭⽔⻄⺠⻑\uf967 ①臺台裏") == "山水西民長不 ①臺台裏"


def test_limits_refuse_a_file_before_it_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to"):
        detect_format(write_docx(tmp_path / "a.docx", "長" * 1000))
    monkeypatch.setattr(limits, "FILE_BYTES", 10)
    with pytest.raises(InputError, match="the limit is"):
        read_text(tmp_path / "a.docx")
