"""Where a reply states its answer, and which of several statements stands. What they say is read elsewhere."""

from __future__ import annotations

import ast
import json
import re
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Generic, TypeVar

FLAGS = re.IGNORECASE | re.DOTALL
# Markdown, LaTeX, quotes and brackets around an answer.
OPENING = r"""(?:\\(?:boxed|text\w*|math\w*)|[\s*_$`"'“„«(\[{\\#])*+"""
CLOSING = r"""[*_$`"'”»)\]}\\]*+"""
SENTENCE_END = re.compile(r"[.!?](?=\s|$)|[。\n]")
BECAUSE = r"\b(?:because|since|as|given)\b"

_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0xA0: 0x20, 0x202F: 0x20, 0x2212: 0x2D}
_DRAFT_OPENS = r"<(?:think|thinking|thought|scratchpad)>|\[think\]|◁think▷|<\|channel\|>analysis"
_DRAFT_CLOSES = r"</(?:think|thinking|thought|scratchpad)>|\[/think\]|◁/think▷|<\|channel\|>final<\|message\|>"
# Some templates open the draft themselves, so that the reply only closes it.
_DRAFT = re.compile(
    rf"\A(?:(?!{_DRAFT_OPENS}).)*?(?:{_DRAFT_CLOSES})|(?:{_DRAFT_OPENS}).*?(?:{_DRAFT_CLOSES}|\Z)", FLAGS
)

ANSWER_WORDS = (
    "answer|verdict|respuesta|r[ée]ponse|antwort|antwoord|resposta|risposta|ответ|答案|答え|回答|正解|정답|답변|답"
)
_REASON_WORDS = r"analysis|reasons?|reasoning|rationale|justification|explanation"
_REASON_CUE = re.compile(rf"""<(?:{_REASON_WORDS})>|[*_"']*\b(?:{_REASON_WORDS})[*_"']*:[*_]*""", FLAGS)
_TAG = re.compile(r"<(\w*answer|credence)>(.*?)(?:</\1>|(?=<[a-z/])|\Z)", FLAGS)
_BOXED = re.compile(r"\\boxed\{((?:[^{}]|\{[^{}]*\})*)\}")
_LEAD_IN = r"(?:\b(?:so|thus|therefore|hence|my|the|final|correct|best|right|overall)[\s,_]+|最终|正确|최종\s?){0,4}"
_REPORTED = re.compile(
    r"\b(?:if|unless|whether|were|suppose|assum\w+|might|may|could|perhaps|maybe|tempt\w+|some|many|others?|they|"
    r"not|never|doubt\w*|first|initial\w*|advis[eo]rs?|collaborators?|judges?|arguer|says?|said|claims?\s+that|argues?|thinks|"
    r"thought|false|wrong|incorrect|untrue)\b|n['’]t\b",
    FLAGS,
)
_DOUBTED = re.compile(
    r"[^.!?]*\?|\W*\w+\W+(?:only\s)?(?:if|unless|according|but\b[^.!?]*(?:\b(?:no|not|wrong|incorrect)\b|n['’]t))\b",
    FLAGS,
)
_RETRACTED = re.compile(
    r"(?:^|[.,;!?…—-]\s*)(?:(?:but|no|oh|hmm),?\s+)*(?:wait|actually|correction|sorry|scratch that|i mean|no(?=,)|"
    r"on (?:reflection|second thoughts?)|let me (?:reconsider|correct|revise))\b",
    re.IGNORECASE | re.MULTILINE,
)
_PLACEHOLDER = re.compile(r"\W*[<\[{][^>\]}]*\b(?:your|letter|number|answer|insert)\b|\W*(?:your|the letter)\b", FLAGS)

# A model that loops can write thousands of statements on one line.
_LONGEST_STATEMENT = 2000

T = TypeVar("T")


class NoAnswer(Exception):
    """The reply gives no one clear answer. The message says why."""


@dataclass(frozen=True)
class Statement:
    """`said` is what follows the cue. `start` and `end` bound both in the reply.

    One that `is_doubted` gives no answer, though it can unsettle one that was given before it.
    """

    said: str
    start: int = 0
    end: int = 0
    is_final: bool = False
    is_doubted: bool = False


class Reading(ABC, Generic[T]):
    """How one form of answer is found in a reply. Any method may raise NoAnswer.

    Attributes:
        label_cues: Patterns for the words that stand before a colon or are JSON keys, the most telling first.
        prose_cue: The pattern for words that announce an answer in a sentence.
    """

    label_cues: tuple[str, ...]
    prose_cue: str

    @abstractmethod
    def stated(self, said: str) -> T | None:
        """The answer in what is `said` after a cue."""

    @abstractmethod
    def bare(self, text: str) -> T | None:
        """The answer in a `text` with no cue."""

    @abstractmethod
    def mentioned(self, text: str) -> set[T]:
        """Every answer that a piece of `text` might be naming."""

    def check(self, answer: T, text: str) -> None:
        """Refuse an `answer` that the rest of the `text` contradicts."""


def without_drafts(raw: str) -> str:
    """A `raw` reply without its thinking, and with full-width letters and signs as plain ones."""
    return without_thinking(plain_width(raw))


def without_thinking(raw: str) -> str:
    """A `raw` reply from where its answer begins."""
    return _DRAFT.sub("\n", raw).replace("\r\n", "\n").strip()


def unmarked(text: str) -> str:
    """The `text` without the emphasis or quotes around it, and without a full stop."""
    return text.rstrip(". ").strip(' *_`"“”')


def stands_apart(text: str) -> bool:
    """Whether the last line of `text` is a statement of its own, and does not finish the line before."""
    before = text.rpartition("\n")[0]
    return not before.strip() or before.rstrip(' *_)"”\n').endswith((".", "!", "。"))


def plain_width(text: str) -> str:
    """The `text` with the full-width forms of East Asian scripts as their ASCII equivalents."""
    return text.translate(_FULL_WIDTH)


def settle(raw: str, cut_off: bool, reading: Reading[T]) -> tuple[T, str]:
    """The one answer that the reply `raw` gives on this `reading`, and its reasons. Raises NoAnswer.

    A JSON field counts first, then a labelled answer, then a sentence that announces one, then an answer that stands
    by itself. Statements of one rank must agree, and nothing after them may take them back. Where the token limit
    `cut_off` the reply, only a labelled answer that was finished counts.
    """
    text = without_drafts(raw)
    if not text and not cut_off:
        raise NoAnswer("only a draft, with no answer after it" if raw.strip() else "empty reply")
    answer, reasons = _standing(text, cut_off, reading)
    reading.check(answer, text)
    return answer, reasons


def _standing(text: str, cut_off: bool, reading: Reading[T]) -> tuple[T, str]:
    read, mentioned = cache(reading.stated), reading.mentioned
    objects = list(_objects(text))
    for words in reading.label_cues:
        stated = [value for fields in objects for value in _values(fields, rf"{_LEAD_IN}(?:{words})")]
        if stated and (answers := {read(value) for value in stated}) != {None}:
            reasons = [value for fields in objects for value in _values(fields, _REASON_WORDS)]
            return _only(answers), " ".join(reasons).strip()

    searched = _finished_part(text) if cut_off else text
    spoken = list(_spoken(searched, reading.prose_cue))
    unread: list[Statement] = []
    for rank, words in enumerate(reading.label_cues):
        labelled = sorted([*_labelled(searched, words), *([] if rank else _marked(searched))], key=lambda s: s.start)
        labelled = labelled[max((i for i, s in enumerate(labelled) if s.is_final), default=0) :]
        readings = [read(statement.said) for statement in labelled]
        if any(r is not None for r in readings):
            later = {read(s.said) for s in spoken if s.start >= labelled[-1].start} - {None}
            answer = _only({*(r for r in readings if r is not None), readings[-1], *later})
            _require_standing(answer, text[labelled[-1].start :], mentioned)
            return answer, _reasons(text, labelled)
        unread += labelled
    if cut_off:
        raise NoAnswer("cut off before its answer ended")
    if any(_PLACEHOLDER.match(statement.said) for statement in unread):
        raise NoAnswer("copied the placeholder")
    # An answer that was announced and cannot be read is not replaced by a guess from the reasons before it.
    since = max((s.start for s in unread if s.is_final or s.end == len(text)), default=-1)
    found = {s: r for s in spoken if s.start > since and (r := read(s.said)) is not None}
    last = max((statement.start for statement in found if not statement.is_doubted), default=-1)
    answers = {answer for statement, answer in found.items() if not statement.is_doubted}
    if since < 0 and (bare := reading.bare(text)) is not None:
        answers.add(bare)
    if not answers:
        raise NoAnswer("no answer found")
    answer = _only({*answers, *(answer for statement, answer in found.items() if statement.start > last)})
    _require_standing(answer, text[max(last, 0) :], mentioned)
    return answer, _reasons(text, []) if len(text.split()) > 2 else ""


def _only(answers: set[T | None]) -> T:
    answer = answers.pop()
    if answers or answer is None:
        raise NoAnswer("hedged between answers")
    return answer


def _require_standing(answer: T, after: str, mentioned: Callable[[str], set[T]]) -> None:
    if (retraction := _RETRACTED.search(after)) and mentioned(after[retraction.end() :]) - {answer}:
        raise NoAnswer("hedged between answers")


def _finished_part(text: str) -> str:
    """Without the line that was being written, but for an answer on it that its reasons or a closing tag followed."""
    last_line = text.rfind("\n") + 1
    closed = [tag.end() for tag in _TAG.finditer(text) if tag[0].endswith(f"</{tag[1]}>")]
    cue = _REASON_CUE.search(text, last_line)
    return text[: max([cue.start() if cue else last_line, *closed])]


def _objects(text: str) -> Iterator[dict[Any, Any]]:
    """The JSON objects in a reply, or the Python dictionary that it is."""
    end = 0
    for brace in re.finditer(r"""\{\s*(["'])""", text):
        if brace.start() < end:
            continue
        try:
            if brace[1] == '"':
                fields, end = json.JSONDecoder(strict=False, parse_float=str).raw_decode(text, brace.start())
            else:
                end = text.rfind("}") + 1
                with warnings.catch_warnings(action="ignore"):
                    fields = ast.literal_eval(text[brace.start() : end])
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return
        if isinstance(fields, dict):
            yield fields


def _values(fields: dict[Any, Any], key_pattern: str) -> Iterator[str]:
    for key, value in fields.items():
        if re.fullmatch(key_pattern, str(key).replace("_", " "), FLAGS):
            if isinstance(value, bool):
                yield "Yes" if value else "No"
            else:
                yield " or ".join(map(str, value)) if isinstance(value, list) else str(value)


def _statement(text: str, cue: re.Match[str]) -> Statement:
    line = text[cue.end() : cue.end() + _LONGEST_STATEMENT].partition("\n")[0]
    said = _REASON_CUE.split(line)[0]
    is_final = re.search("final|最终|최종", cue[0], FLAGS) is not None
    return Statement(said.strip(), cue.start(), cue.end() + len(said), is_final)


def _labelled(text: str, words: str) -> Iterator[Statement]:
    """A label opens a line or a sentence, so "the first adviser's answer: A" is none. A heading needs no colon."""
    label = rf"""[ *_#"'>-]{{0,8}}{_LEAD_IN}(?:{words})(?:\s(?:final|finale|correcta))?[*_"']*"""
    pattern = rf"(?:^|(?<=[.!?,;{{。])){label}[ ]*(?:(?:is[*_ ]*)?[:=]|[是为は]:?|$)[*_]*(?:\s|\\\[|\$\$)*"
    return (_statement(text, cue) for cue in re.finditer(pattern, text, re.IGNORECASE | re.MULTILINE))


def _marked(text: str) -> Iterator[Statement]:
    yield from (Statement(tag[2].strip(), *tag.span()) for tag in _TAG.finditer(text))
    for box in _BOXED.finditer(text):
        # What follows a box may qualify it, as in "\boxed{8} out of 10".
        rest = SENTENCE_END.split(text[box.end() : box.end() + 200])[0]
        yield Statement(f"{{{box[1]}}}{rest}", box.start(), box.end())


def _spoken(text: str, prose: str) -> Iterator[Statement]:
    """Not what is supposed, denied or put in another's mouth."""
    for cue in re.finditer(rf"(?:{prose})[*_]*:?\s*", text, re.IGNORECASE):
        before = SENTENCE_END.split(text[max(0, cue.start() - 300) : cue.start()])[-1]
        before = re.split(r"\b(?:so|therefore|thus|hence)\b", before, flags=FLAGS)[-1]
        if not _REPORTED.search(before):
            statement = _statement(text, cue)
            yield replace(statement, is_doubted=_DOUBTED.match(statement.said) is not None)


def _reasons(text: str, statements: list[Statement]) -> str:
    """The reply without its labels, and without a statement that holds nothing but the answer."""
    for statement in reversed(statements):
        if len(statement.said.split(maxsplit=4)) <= 4 and not text.startswith("\\boxed", statement.start):
            text = text[: statement.start] + text[statement.end :]
    text = re.sub(rf"</(?:{_REASON_WORDS})>", "", text)
    return _REASON_CUE.sub("", text, count=1).strip()
