"""Bytes become the text that was saved."""

import pytest
from helpers import read

from voirdire.core.errors import VoirdireError
from voirdire.core.formats.files.source import Source

HEADER = "tree,judge,credence,explanation\n"
WESTERN = ["plain", "é", "£5", "Der Betrag ist „zu groß“ für das Gericht.", "naïve – “so”…", "+AGE- ~{ab~}"]
OTHERS = ["日本語です", "Привет", "😀", "\x1b[31mé\x1b[0m", '<meta charset="iso-8859-1"> é']
MARKED = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]


@pytest.mark.parametrize("encoding", MARKED)
@pytest.mark.parametrize("text", WESTERN + OTHERS)
def test_unicode_is_read_exactly_however_short(text, encoding):
    source = Source("a.txt", text.encode(encoding))
    assert (source.text, source.warnings) == (text, [])


@pytest.mark.parametrize("encoding", [*MARKED, "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("text", WESTERN)
def test_a_table_of_one_row_keeps_its_letters(text, encoding):
    study = read(f"{HEADER}t,A,80,{text}".encode(encoding))
    assert study.judgments["explanation"].tolist() == [text]
    is_assumed = encoding == "cp1252" and not text.isascii()
    assert any("Windows-1252" in warning for warning in study.about.warnings) == is_assumed


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_may_come_last(encoding):
    text = "a,b\n" * 100_000 + "c,café\n"
    assert Source("a.csv", text.encode(encoding)).text == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_json_is_known_by_its_content_in_any_encoding(encoding):
    study = read('[{"tree": "été", "judge": "A", "credence": 80}]'.encode(encoding), "a.txt")
    assert study.trees["tree"].tolist() == ["été"]


def test_a_prompt_keeps_the_fence_that_a_table_loses():
    source = Source("a.txt", b"```csv\r\na,b\r\n```\r\n")
    with source.stream(verbatim=True) as stream:
        assert (stream.read(), source.text) == ("```csv\na,b\n```\n", "\na,b\n")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (f"{HEADER}t,A,80,".encode() + b"\x81\n", "bytes near line 2 that are not text"),
        (HEADER.encode() + bytes(9), "is not CSV"),
        ("\n".encode("utf-16"), "is empty"),
        (b"", "is empty"),
    ],
)
def test_what_is_not_text_is_named(data, message):
    with pytest.raises(VoirdireError, match=message):
        read(data)


def test_a_mix_of_encodings_draws_a_warning():
    study = read(f"{HEADER}t,A,80,é\n".encode() + "t,B,70,é\n".encode("cp1252"))
    assert "Check its accented letters" in study.about.warnings[0]
