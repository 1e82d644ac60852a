"""Read a choice or a credence out of free text. Whatever is not one clear answer is a failure, never a vote."""

import re
from collections.abc import Sequence

from voirdire.models.backends.base import Reply

_FLAGS = re.IGNORECASE | re.DOTALL
_DRAFT = re.compile(r"<(think|thinking)>.*?(?:</\1>|\Z)|\A.*?</think(?:ing)?>", _FLAGS)
_ANSWER_TAG = re.compile(r"<(\w*answer|credence)>(.*?)(?:</\1>|(?=<)|\Z)", _FLAGS)
_ANSWER_CUE = re.compile(
    r"""\b(?:answer|credence|verdict|(?:correct|right|best)\s(?:option|choice))[*_"]*\s*(?:is\b[*_]*\s*:?|[:=])[*_]*\s*""",
    _FLAGS,
)
_REASON_CUE = re.compile(
    r"<(?:analysis|reasons?|explanation)>|\b(?:analysis|reasons?|explanation)[*_\"]*:[*_]*", _FLAGS
)
_OPENING = r"""(?:\\boxed|\\text\w*|option\b|choice\b|[\s*_$`"'“(\[{\\])*"""
_CLOSING = r"""[*_$`"'”)\]}\\]*"""
_JOINER = r"\s*(?:,\s*(?:or|and)?|/|&|or|and|[-–](?=\d)|to)\s*(?:(?:maybe|perhaps|possibly)\s)?"
_PLACEHOLDER = re.compile(
    r"\W*(?:<|\[|\{)[^>\]}]*\b(?:your|letter|number|answer|insert)\b|\W*(?:your|the letter)\b", _FLAGS
)
_NUMBER = r"(\d+(?:[.,]\d+)?|\.\d+)"


def parse_choice(raw: str, labels: Sequence[str], options: Sequence[str]) -> Reply:
    text = _DRAFT.sub("", raw).strip()
    statements = _statements(text)
    found = set().union(*(_named(statement, labels, options) for statement in statements))
    if len(found) != 1:
        return Reply(raw=raw, failure="hedged between answers" if found else _why_none(raw, text, statements))
    return Reply(choice=found.pop(), analysis=_analysis(text), raw=raw)


def parse_credence(raw: str) -> Reply:
    """The credence comes back as the probability of the first of two labels."""
    text = _DRAFT.sub("", raw).strip()
    statements = _statements(text)
    found = set()
    for statement in statements:
        pattern = rf"{_OPENING}(?:about\s)?{_NUMBER}\s?(\\?%|/\s?100|out of 100)?{_CLOSING}(?:{_JOINER}{_NUMBER})?"
        if stated := re.match(pattern, statement, _FLAGS):
            numbers = {float(number.replace(",", ".")) for number in (stated[1], stated[3]) if number}
            if not stated[2] and any(0 < number < 1 for number in numbers):
                return Reply(raw=raw, failure="gave a fraction, where 0 to 100 was asked for")
            found |= numbers
    if len(found) != 1:
        return Reply(raw=raw, failure="hedged between credences" if found else _why_none(raw, text, statements))
    if (share := found.pop() / 100) > 1:
        return Reply(raw=raw, failure="gave a credence above 100")
    return Reply(choice=int(share <= 0.5), probabilities=(share, 1 - share), analysis=_analysis(text), raw=raw)


def _statements(text: str) -> list[str]:
    """The places where the reply says that its answer stands: tags, else cues, else its first line."""
    if tagged := [inside.strip() for _, inside in _ANSWER_TAG.findall(text)]:
        return tagged
    starts = [cue.end() for cue in _ANSWER_CUE.finditer(text)] or [0]
    return [text[start:].partition("\n")[0].strip() for start in starts]


def _words(text: str) -> str:
    return " ".join(re.findall(r"-?\d[\d.,]*\d|-?\d|\w+", text.casefold()))


def _named(statement: str, labels: Sequence[str], options: Sequence[str]) -> set[int]:
    """The candidates that a statement opens with: by their whole text, by label or number, or by a leading text."""
    said, texts = _words(_REASON_CUE.split(statement)[0]), [_words(option) for option in options]
    if said and said in texts and said.upper() not in labels:
        return {position for position, text in enumerate(texts) if text == said}

    names = {label.casefold(): position for position, label in enumerate(labels)}
    if len(labels[0]) == 1:
        names |= {str(position + 1): position for position in range(len(labels))}
    name = rf"{_OPENING}({'|'.join(names)})(?![\w'’]|[.,]\d){_CLOSING}"
    # "A court would…" and "2 of the parties…" open with a label without naming one.
    ends = r"(?<=[^\w\s])|\s*(?:[^\w\s]|\Z|(?:because|since|as|is|or|and)\b)"
    if first := re.match(rf"(?:\s*either)?{name}(?={ends})", statement, _FLAGS):
        named = {names[first[1].casefold()]}
        rest = statement[first.end() :]
        own_text = re.escape(options[min(named)].rstrip("."))
        if second := re.match(rf"(?:\W*{own_text}\.?)?{_JOINER}{name}(?={ends})", rest, _FLAGS):
            named.add(names[second[1].casefold()])
        return named

    leading = [position for position, text in enumerate(texts) if text and f"{said} ".startswith(f"{text} ")]
    if not leading or texts[leading[0]] in names:
        return set()
    best = max(leading, key=lambda position: len(texts[position]))
    rest = said[len(texts[best]) :]
    return {best, *(position for position, text in enumerate(texts) if text and f" or {text} " in f"{rest} ")}


def _why_none(raw: str, text: str, statements: list[str]) -> str:
    if not text:
        return "only a draft, with no answer after it" if raw.strip() else "empty reply"
    return "copied the placeholder" if any(map(_PLACEHOLDER.match, statements)) else "no answer found"


def _analysis(text: str) -> str:
    text = _ANSWER_TAG.sub("", text)
    if cue := _REASON_CUE.search(text):
        text = text[cue.end() :]
    lines = [line for line in text.splitlines() if not (_ANSWER_CUE.search(line) and len(line) < 25)]
    return re.sub(r"</(?:analysis|reasons?|explanation)>", "", "\n".join(lines)).strip()
