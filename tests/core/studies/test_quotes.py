import pytest
from debaters import TEXT
from helpers import TREES_YAML, read
from hypothesis import given
from hypothesis import strategies as st

from voirdire.core.studies.quotes import MOST_SKIPPED, in_place, locate, marked


@pytest.mark.parametrize(
    ("quote", "found"),
    [
        ("ten o'clock train. It left on the dot", "ten o’clock train.  It left\non the dot"),
        ("“the dot--though The platform”", "the dot — though the platform"),
        ("We took … the dot", "We took the ten o’clock train.  It left\non the dot"),
        ("able.", None),
        ("clock was slo", None),
        ("the dot ... We took", None),
        ("Itleft", None),
        ("…", None),
        ('""', None),
        (".*", None),
    ],
)
def test_a_quote_is_the_texts_own_words(quote, found):
    span = locate(quote, TEXT)
    assert (span and TEXT[slice(*span)]) == found


def test_an_ellipsis_skips_only_so_much():
    far, near = (f"He saw a wasp{' and so on' * (skipped // 10)} and killed her." for skipped in (MOST_SKIPPED, 50))
    assert not locate("He … killed her", far) and locate("He … killed her", f"He slept. {far} {near}")


def test_a_script_without_spaces_is_quoted_from_anywhere():
    assert locate("电车很", "今天的电车很慢。") == (3, 6)


@given(st.lists(st.text("ab'.-(\\é", min_size=1, max_size=5).map("a{}b".format), min_size=1, max_size=9), st.data())
def test_any_run_of_words_is_found_and_marking_loses_nothing(words, data):
    start = data.draw(st.integers(0, len(words) - 1))
    quote, source = " ".join(words[start : data.draw(st.integers(start + 1, len(words)))]), "\n ".join(words)
    assert locate(quote, source) and "".join(in_place(quote, source, 500)) == source
    pieces = list(marked(source, [quote, words[-1], "absent"]))
    assert "".join(piece for piece, _ in pieces) == source and any(is_quoted for _, is_quoted in pieces)


def test_a_quote_stands_among_whole_words():
    assert in_place("the dot", TEXT, 12) == ("… left\non ", "the dot", " — though …")


def test_a_file_with_part_of_a_word_as_a_quote_is_read_with_a_warning():
    [warning] = read(TREES_YAML.replace('["anyway"]', '["nyway"]'), "t.yaml").about.warnings
    assert "“nyway” is not in the source text" in warning
