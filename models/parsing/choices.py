"""Which candidate a reply names: by its label, by its own text, or by its number."""

import re
from itertools import islice

from voirdire.models.messages import Prompt
from voirdire.models.parsing.statements import (
    ANSWER_WORDS,
    BECAUSE,
    CLOSING,
    FLAGS,
    OPENING,
    SENTENCE_END,
    NoAnswer,
    Reading,
    plain_width,
    stands_apart,
    unmarked,
)

_BEFORE = rf"{OPENING}(?:(?:either|option|choice|letter|response|output|clearly|therefore)\b{OPENING})*"
# A name ends where no more of a word, a number, a formula or a language such as C++ follows.
_ENDS = r"(?![^\W_]|[+#^%]|['’.,:/-]\d|['’.-][a-z]|\s?[+=<>×^]\s?\w)"
_MOST_JOINERS = 8
_AFTER_TEXT = re.compile(_ENDS + CLOSING, FLAGS)
_MARK = re.compile(r"""\\(?:boxed|text\w*|math\w*)|either\s|[\s*_$`"'“(\[{\\]""", FLAGS)
_APPROVES = r"\s*is\s+(?:the\s+)?(?:correct|right|best|better|answer)\b"
_NOTHING_AGAINST = re.compile(rf"\s*(?:$|[^\w\s?]|{BECAUSE})|{_APPROVES}", FLAGS)
_REJECTS = re.compile(
    r"\W*(?:(?:this|that|it|which)\s)?(?:(?:is|would be|seems)\s)?(?:wrong|incorrect|ruled out|eliminated|"
    r"(?:not|isn['’]t)\s(?:correct|right|it|the answer))\b|\W*[✗✘❌]",
    FLAGS,
)
_NEGATIVE = re.compile(r"\b(?:no|not|never|cannot|wrong|incorrect|false|fails?|out|but|if)\b|n['’]t\b|\?", FLAGS)
# "Yes, no doubt" names no second candidate.
_STANDS_ALONE = re.compile(r"\s*(?:$|[^\w\s]|(?:or|and|is|are|too|both|depending|if)\b)", FLAGS)
_JOINING_WORDS = "or|and|maybe|perhaps|possibly|also|else|either|to|no|rather|but"
_ALTERNATIVE = rf"(?:\b(?:{_JOINING_WORDS})\b[\s,]*|[-=]>\s*|→\s*|[/&|,;~–-]\s*|^\s+)"


def _squeezed(text: str) -> str:
    """Words and signs, however they are spaced or capitalised."""
    return "".join(text.lower().split())


def _end_of(squeezed: str, said: str, start: int) -> int | None:
    """Where an option's text ends in `said`, if it stands at `start`."""
    end = start
    while squeezed and end < len(said) and squeezed.startswith(wanted := _squeezed(said[end])):
        squeezed, end = squeezed[len(wanted) :], end + 1
    closing = None if squeezed or end == start else _AFTER_TEXT.match(said, end)
    return closing.end() if closing else None


class Candidates(Reading[int]):
    """An answer is a position among a prompt's labels."""

    prose_cue = (
        r"(?:\b(?:the|my)\s|^|(?<=[.!?]\s)|(?<=\n))(?:(?:correct|right|best|final)\s(?:answer|option|choice)|"
        r"answer|verdict)[*_]*\s(?:is|must be)\b|\bI(?:\swould|\swill|['’]d|['’]ll)?\s(?:pick|choose|select|go with)\b"
    )

    def __init__(self, prompt: Prompt) -> None:
        self.labels, self.options, self.scale = labels, options, scale = prompt.labels, prompt.options, prompt.asked_on
        self.label_cues = (
            rf"{ANSWER_WORDS}|(?:correct|right|best|final)\s(?:option|choice)",
            "choice|option|letter|decision" + (f"|label|category|{re.escape(scale.noun)}" if scale else ""),
        )
        self.are_letters = all(len(label) == 1 for label in labels)
        self.texts = [_squeezed(plain_width(option)).rstrip(".") for option in options]
        self.names = {label.casefold(): position for position, label in enumerate(labels)}
        # Among options that hold numbers, a number is never taken for a place in the list.
        if self.are_letters and not scale and not any(re.search(r"\d", option) for option in options):
            self.names |= {str(position + 1): position for position in range(len(labels))}

    def stated(self, said: str) -> int | None:
        """The candidate that `said` opens with, unless it goes on to reject it or to offer another."""
        if not (opened := self._opening(said)):
            return self._on_scale(said)
        choice, rest = opened
        sentence = re.split(BECAUSE, SENTENCE_END.split(rest)[0], flags=FLAGS)[0]
        for joiner in islice(re.finditer(_ALTERNATIVE, sentence, FLAGS), _MOST_JOINERS):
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
        if (last := openings[-1]) and not re.search(r"\w|\?", last[1]) and stands_apart(text):
            return last[0]
        if not openings[0] or (choice := self.stated(lines[0])) is None:
            return None
        rest = openings[0][1]
        if not self.are_letters or re.match(rf"\W*(?:$|{BECAUSE})|{_APPROVES}", rest, FLAGS):
            return None if _REJECTS.match("\n".join([rest, *lines[1:]])) else choice
        is_plain = len(lines) == 1 and self.mentioned(text) == {choice} and not _NEGATIVE.search(rest)
        return choice if is_plain else None

    def check(self, answer: int, text: str) -> None:
        """The last sentence may say, as a change of mind, that another label is right."""
        last = SENTENCE_END.split(text[-300:].rstrip(" .!\n"))[-1]
        turn = re.match(rf"\W*(?i:however|but|yet|though)\W+(?i:option\s)?\W*(\w+){CLOSING}{_APPROVES}", last)
        if turn and turn[1] in self.labels and turn[1] != self.labels[answer]:
            raise NoAnswer("hedged between answers")

    def mentioned(self, text: str) -> set[int]:
        """Every candidate whose label or text occurs in `text`."""
        starts = [word.start() for word in re.finditer(r"(?<!\w)\S", text)]
        return {
            position
            for position, (label, own) in enumerate(zip(self.labels, self.texts, strict=True))
            if re.search(rf"\b{re.escape(label)}\b", text) or any(_end_of(own, text, start) for start in starts)
        }

    def _on_scale(self, said: str) -> int | None:
        """Whatever else the scale reads as an option. A number is none, since the model was offered only words."""
        if not self.scale or not re.search(r"[^\W\d]", said):
            return None
        positions: dict[float | None, int] = {value: i for i, value in enumerate(self.scale.anchors.values())}
        return positions.get(self.scale.read(unmarked(said)))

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
        # Brackets and quotes may be the option's own, so it is looked for before each as well as after.
        starts = [0]
        while len(starts) < 12 and (mark := _MARK.match(said, starts[-1])):
            starts.append(mark.end())
        ends = {
            position: end
            for start in reversed(starts)
            for position, text in enumerate(self.texts)
            if (end := _end_of(text, said, start))
        }
        longest = [position for position, end in ends.items() if end == max(ends.values())]
        if len(longest) > 1:
            exact = [position for position in longest if self.options[position].strip().rstrip(".") in said]
            longest = [preferred] if preferred in longest else exact
        return (longest[0], said[ends[longest[0]] :]) if len(longest) == 1 else None
