"""The number that a reply states: a chance from 0 to 100, or a point on a scale."""

import re

from voirdire.core.judgments.scales import Scale
from voirdire.models.parsing.statements import (
    ANSWER_WORDS,
    BECAUSE,
    CLOSING,
    FLAGS,
    OPENING,
    SENTENCE_END,
    NoAnswer,
    Reading,
    stands_apart,
    unmarked,
    without_drafts,
)

# "Confidence" is no cue: it may be confidence in a no.
_MEASURES = "probability|chance|likelihood|estimate|score|rating|probabilidad|probabilité|wahrscheinlichkeit|概率|확률"
_OF_A_YES = r"(?:\s(?:of\s(?:a\s)?yes|(?:that\s)?(?:it|(?:the|this)\s(?:claim|step))\sis\s(?:true|correct)))?"
_NUMBER = r"\d{1,9}(?:\.\d+|,\d{1,2}(?!\d))?|\.\d+"
_STATED = re.compile(
    rf"{OPENING}(?:(?:yes|no|true|false)\b[\s,.:;*–—]*(?:-\s)?{OPENING})?(?:(?:about|around|roughly|approximately)\s|[~≈]\s?)?"
    rf"{OPENING}(?P<number>{_NUMBER})(?!\d){CLOSING}\s?"
    rf"(?:(?P<percent>%|per\s?cent\b)|\(?(?:/|out\sof|in|of)\s?(?P<whole>{_NUMBER})(?![\d,]\d))?{CLOSING}",
    FLAGS,
)
_DENIAL = re.compile(r"\b(?:no|not|false|untrue|wrong|incorrect|lying|lie|against|unlikely)\b|n['’]t\b", FLAGS)
_IS_OF_A_YES = re.compile(r"\s*(?:chance|probability|likely|likelihood|yes|true)\b|.*\b(?:true|correct|yes)\b", FLAGS)
_OTHER_SCALE = re.compile(
    r"\bscale\s(?:of|from)\s[01]\s?(?:to|[-–])\s?(?!100\b)\d|\b[01]\s?(?:to|[-–])\s?(?!100\b)\d+\sscale|"
    r"\b(?:\d\d?|five|seven|ten)[- ]point scale|\bout of (?:5|10)\b(?! \w)|\"(?:max\w*|scale|out_of)\":",
    FLAGS,
)
_LONGEST_OTHER_SCALE = 20
_VERDICT = re.compile(
    rf"""(?:^|\b(?:{ANSWER_WORDS})[*_"']*\s?(?:is\b|:)){OPENING}(yes|true|no|false)\b(?! \w)""", FLAGS
)
_POINT = re.compile(
    rf"{OPENING}(?:an?\s)?{OPENING}(?P<number>[-+]?(?:{_NUMBER}))(?!\d){CLOSING}(?:\s?(?:stars?|points?)\b)?\s?"
    rf"(?:\(?(?:/|out\sof|of)\s?(?P<whole>{_NUMBER}))?{CLOSING}(?:\s?(?:stars?|points?)\b)?",
    FLAGS,
)


def is_numeric(scale: Scale) -> bool:
    """Whether an answer on the `scale` is written as its own value."""
    as_written = (re.fullmatch(rf"-?(?:{_NUMBER})", label) for label in scale.options)
    return scale.is_ordered and all(as_written)


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def _rest_of_sentence(said: str, start: int, noun: str) -> str:
    """What follows a number up to its reasons, where no second number or range may stand."""
    rest = re.split(BECAUSE, SENTENCE_END.split(said[start:])[0], flags=FLAGS)[0]
    if re.match(r"\W*(?:\w+\W+){0,3}\d|\W*(?:or|to)\b|\s*\+", rest, FLAGS):
        raise NoAnswer(f"hedged between {noun}s")
    return rest


def _alone(text: str, pattern: re.Pattern[str]) -> list[str]:
    """The lines of `text` that hold nothing but a number."""
    return [
        line for line in text.splitlines() if (at := pattern.match(line)) and not re.search(r"\w", line[at.end() :])
    ]


def _is_at_an_end(line: str, text: str) -> bool:
    lines = text.splitlines()
    return line == lines[0] or (line == lines[-1] and stands_apart(text))


class _Numbers(Reading[float]):
    label_cues = (f"{ANSWER_WORDS}|credence", f"(?:{_MEASURES}){_OF_A_YES}")
    prose_cue = (
        rf"\b(?:the(?!\s(?:final\s)?(?:score|rating))|my)\s(?:(?:final|overall|best)\s)?(?:answer|credence|{_MEASURES})"
        rf"{_OF_A_YES}[*_]*\sis\b|"
        r"\bI(?:\swould|['’]d)?\s(?:say|estimate|give\s(?:it|this)|put\s(?:it|this)\sat|rate\s(?:it|this))\b"
    )

    def mentioned(self, text: str) -> set[float]:
        return {_number(number) for number in re.findall(_NUMBER, text)}


class Points(_Numbers):
    """An answer is a value on the `scale`, which may lie between two of its points."""

    def __init__(self, scale: Scale) -> None:
        self.scale = scale

    def stated(self, said: str) -> float | None:
        if (value := self.scale.read(unmarked(said))) is not None or not (found := _POINT.match(said)):
            return value
        rest = _rest_of_sentence(said, found.end(), self.scale.noun)
        if rest.lstrip().startswith("%") or (found["whole"] and _number(found["whole"]) != max(self.scale.span)):
            raise NoAnswer("used a scale of its own")
        if re.match(r"\s*\w", rest) or said[found.end() :].startswith("?"):  # as in "3 details are wrong"
            return None
        if (value := self.scale.read(found["number"])) is None:
            raise NoAnswer(f"gave {found['number']}, which is outside the scale")
        return value

    def bare(self, text: str) -> float | None:
        """A number counts only alone on the first or last line."""
        alone = _alone(text, _POINT)
        if len(alone) == 1 and _is_at_an_end(alone[0], text):
            return self.stated(alone[0])
        return self.scale.read(unmarked(text))


class Chances(_Numbers):
    """An answer is the chance of a yes in per cent. Where the reply `raw` speaks of another scale, it needs a unit."""

    def __init__(self, raw: str) -> None:
        self.needs_unit = _OTHER_SCALE.search(without_drafts(raw)) is not None

    def stated(self, said: str) -> float | None:
        found = _STATED.match(said)
        if not found or re.match(r"1[.)]\s+\S", said):  # the first item of a list
            return None
        rest = _rest_of_sentence(said, found.end(), "credence")
        is_counted = re.match(r"\s*\w", rest) is not None  # as in "3 details" or "90% chance"
        is_of_a_yes = (found["percent"] or found["whole"]) and _IS_OF_A_YES.match(rest)
        if said[found.end() :].startswith(("?", "‰")) or (is_counted and not is_of_a_yes):
            return None
        credence = _credence(found, self.needs_unit or bool(re.match(r"\W*(?:out of|on a|stars?)\b", rest, FLAGS)))
        says_of_what = is_counted or re.match(r"\W*(?:chance|probability|likely|sure|confiden|certain)", rest, FLAGS)
        opens_with_no = re.fullmatch(rf"\W*(?:{_DENIAL.pattern})\W*", rest, FLAGS)
        if (says_of_what and _DENIAL.search(rest)) or (opens_with_no and credence > 50):
            raise NoAnswer("its number may be the chance of a no")
        return credence

    def bare(self, text: str) -> float | None:
        """A number counts only alone on the first or last line, or as a percentage that opens the reply."""
        alone, opening = _alone(text, _STATED), _STATED.match(text)
        if len(alone) == 1 and _is_at_an_end(alone[0], text):
            return self.stated(alone[0])
        is_only_one = len(re.findall(r"\d\s?%", text)) == 1 and not alone
        return self.stated(text.splitlines()[0]) if opening and opening["percent"] and is_only_one else None

    def check(self, answer: float, text: str) -> None:
        """“No, 90%” may be a chance of 90 or of 10."""
        for verdict in _VERDICT.findall(text):
            if answer != 50 and (verdict.lower() in ("yes", "true")) != (answer > 50):
                raise NoAnswer("its yes or no contradicts its number")


def _credence(found: re.Match[str], needs_unit: bool) -> float:
    credence = _number(found["number"])
    if found["whole"]:
        if not (whole := _number(found["whole"])):
            raise NoAnswer("gave a share of nothing")
        if credence and credence + whole == 100:
            raise NoAnswer("gave odds or a share, which differ")
        credence = round(100 * credence / whole, 6)
    elif not found["percent"]:
        if needs_unit and credence <= _LONGEST_OTHER_SCALE:
            raise NoAnswer("used a scale of its own, where 0 to 100 was asked for")
        if 0 < credence <= 1 and not found["number"].isdigit():
            raise NoAnswer("gave a fraction, where 0 to 100 was asked for")
    if credence > 100:
        raise NoAnswer("gave a credence above 100")
    return credence
