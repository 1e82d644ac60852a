"""Which candidate a reply names: by its label, by its own text, or by its number."""

import re
from collections.abc import Sequence

from voirdire.models.messages import Reply
from voirdire.models.parsing.statements import (
    ANSWER_WORDS,
    BECAUSE,
    CLOSING,
    FLAGS,
    OPENING,
    SENTENCE_END,
    Cues,
    NoAnswer,
    plain_width,
    settle,
)

_CUES = Cues(
    labels=(rf"{ANSWER_WORDS}|(?:correct|right|best|final)\s(?:option|choice)", "choice|option|letter|decision"),
    prose=r"(?:\b(?:the|my)\s|^|(?<=[.!?]\s)|(?<=\n))(?:(?:correct|right|best|final)\s(?:answer|option|choice)|"
    r"answer|verdict)[*_]*\s(?:is|must be)\b|\bI(?:\swould|\swill|['’]d|['’]ll)?\s(?:pick|choose|select|go with)\b",
)
_BEFORE = rf"{OPENING}(?:(?:either|option|choice|letter|clearly|therefore)\b{OPENING})*"
# A name ends where no more of a word, a number, a formula or a language such as C++ follows.
_ENDS = r"(?![^\W_]|[+#^%]|['’.,:/-]\d|['’.-][a-z]|\s?[+=<>×^]\s?\w)"
_APPROVES = r"\s*is\s+(?:the\s+)?(?:correct|right|best|answer)\b"
_NOTHING_AGAINST = re.compile(rf"\s*(?:$|[^\w\s?]|{BECAUSE})|{_APPROVES}", FLAGS)
_REJECTS = re.compile(
    r"\W*(?:(?:this|that|it|which)\s)?(?:(?:is|would be|seems)\s)?(?:wrong|incorrect|ruled out|eliminated|"
    r"(?:not|isn['’]t)\s(?:correct|right|it|the answer))\b|\W*[✗✘❌]",
    FLAGS,
)
_NEGATIVE = re.compile(r"\b(?:no|not|never|cannot|wrong|incorrect|false|fails?|out|but|if)\b|n['’]t\b|\?", FLAGS)
# "Yes, no doubt" names no second candidate.
_STANDS_ALONE = re.compile(r"\s*(?:$|[^\w\s]|(?:or|and|is|are|too|both|depending|if)\b)", FLAGS)
_ALTERNATIVE = r"(?:\b(?:or|and|maybe|perhaps|possibly|also|else|either|to|no|rather)\b[\s,]*|[/&|,;~–-]\s*|^\s+)"


def parse_choice(raw: str, labels: Sequence[str], options: Sequence[str], cut_off: bool = False) -> Reply:
    """The choice that the reply `raw` makes among `labels`, which stand for `options`.

    `cut_off` says that the token limit ended the reply.
    """
    candidates = _Candidates(labels, options)
    try:
        choice, reasons = settle(raw, cut_off, _CUES, candidates.stated, candidates.bare, candidates.mentioned)
    except NoAnswer as why:
        return Reply(raw=raw, failure=str(why), cut_off=cut_off)
    return Reply(choice=choice, analysis=reasons, raw=raw, cut_off=cut_off)


def _text_pattern(option: str) -> str:
    """An option's words and signs, however they are spaced."""
    signs = re.findall(r"\w+|\S", plain_width(option).strip().rstrip("."))
    return r"\s*".join(map(re.escape, signs)) or "(?!)"


class _Candidates:
    def __init__(self, labels: Sequence[str], options: Sequence[str]) -> None:
        self.labels, self.options = list(labels), options
        self.are_letters = all(len(label) == 1 for label in labels)
        self.texts = [_text_pattern(option) for option in options]
        self.names = {label.casefold(): position for position, label in enumerate(labels)}
        # Among options that hold numbers, a number is never taken for a place in the list.
        if self.are_letters and not any(re.search(r"\d", option) for option in options):
            self.names |= {str(position + 1): position for position in range(len(labels))}

    def stated(self, said: str) -> int | None:
        """The candidate that `said` opens with, unless it goes on to reject it or to offer another."""
        if not (opened := self._opening(said)):
            return None
        choice, rest = opened
        sentence = re.split(BECAUSE, SENTENCE_END.split(rest)[0], flags=FLAGS)[0]
        for joiner in re.finditer(_ALTERNATIVE, sentence, FLAGS):
            other = self._opening(sentence[joiner.end() :], strictly=True)
            if other and other[0] != choice and not _REJECTS.match(other[1]) and _STANDS_ALONE.match(other[1]):
                raise NoAnswer("hedged between answers")
        return choice if _NOTHING_AGAINST.match(rest) and not _REJECTS.match(rest) else None

    def bare(self, text: str) -> int | None:
        """With no cue, a reply that goes through the options must not pass for a choice of the first or the last."""
        lines = [line for line in text.splitlines() if line.strip()]
        openings = [self._opening(line, strictly=len(lines) > 1) for line in lines]
        if len({opened[0] for opened in openings if opened}) != 1:
            return None
        if (last := openings[-1]) and not re.search(r"\w|\?", last[1]) and not "".join(lines[:-1]).endswith(":"):
            return last[0]
        if not openings[0] or (choice := self.stated(lines[0])) is None:
            return None
        rest = openings[0][1]
        if not self.are_letters or re.match(rf"\W*(?:$|{BECAUSE})|{_APPROVES}", rest, FLAGS):
            return None if _REJECTS.match("\n".join([rest, *lines[1:]])) else choice
        is_plain = self.mentioned(text) == {choice} and not _NEGATIVE.search(rest)
        return choice if is_plain else None

    def mentioned(self, text: str) -> set[int]:
        """Every candidate whose label or text occurs in `text`."""
        return {
            position
            for position, (label, own) in enumerate(zip(self.labels, self.texts, strict=True))
            if re.search(rf"(?<!\w)(?:{re.escape(label)}|(?i:{own}))(?!\w)", text)
        }

    def _opening(self, said: str, strictly: bool = False) -> tuple[int, str] | None:
        """The candidate named at the start of `said`, and what follows. `strictly`, a number is no name."""
        by_text = self._by_text(said)
        named = re.match(rf"{_BEFORE}({'|'.join(map(re.escape, self.names))}){_ENDS}{CLOSING}", said, FLAGS)
        if named and self._is_no_name(named[1], said[named.end() :], strictly):
            named = None
        # Where an option's text is itself a label, as among blood groups, the label is what was asked for.
        if not named or (by_text and len(by_text[1]) < len(said) - named.end()):
            return by_text
        choice, rest = self.names[named[1].casefold()], said[named.end() :]
        if self.are_letters and (quoted := self._by_text(re.sub(r"^[.:,]?\s*(?:[–—-]\s)?[*_]*", "", rest), choice)):
            if quoted[0] == choice:
                return quoted
            if not re.match(r"\s*\w", quoted[1]):
                raise NoAnswer("hedged between answers: the letter is one option's, and the text another's")
        return choice, rest

    def _is_no_name(self, name: str, rest: str, strictly: bool) -> bool:
        if name.isdigit():  # the first item of a list, or the start of a sum
            return strictly or not (re.match(rf"\W*(?:$|{BECAUSE})", rest, FLAGS) or self._by_text(rest[1:]))
        return name == "a" and re.match(r"\s+\w", rest) is not None

    def _by_text(self, said: str, preferred: int | None = None) -> tuple[int, str] | None:
        """The longest option that `said` opens with. Of two that read alike, only the `preferred` one can be meant."""
        ends = {}
        for position, text in enumerate(self.texts):
            # Brackets and quotes may be the option's own, so as few as possible are passed over.
            opening = r"""(?:\\(?:boxed|text\w*|math\w*)|[\s*_$`"'“(\[{\\]){0,12}?"""
            if found := re.match(rf"{opening}(?:either\s)?(?:{text}){_ENDS}{CLOSING}", said, FLAGS):
                ends[position] = found.end()
        longest = [position for position, end in ends.items() if end == max(ends.values())]
        if len(longest) > 1:
            exact = [position for position in longest if self.options[position].strip().rstrip(".") in said]
            longest = [preferred] if preferred in longest else exact
        return (longest[0], said[ends[longest[0]] :]) if len(longest) == 1 else None
