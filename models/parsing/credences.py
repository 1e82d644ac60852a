"""The credence that a reply states, from 0 to 100."""

import re
from functools import partial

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
    settle,
    stands_apart,
    without_drafts,
)

# "Confidence" is no cue: it may be confidence in a no.
_MEASURES = "probability|chance|likelihood|estimate|score|rating|probabilidad|probabilité|wahrscheinlichkeit|概率|확률"
_OF_A_YES = r"(?:\s(?:of\s(?:a\s)?yes|(?:that\s)?(?:it|(?:the|this)\s(?:claim|step))\sis\s(?:true|correct)))?"
_CUES = Cues(
    labels=(f"{ANSWER_WORDS}|credence", f"(?:{_MEASURES}){_OF_A_YES}"),
    prose=rf"\b(?:the(?!\s(?:final\s)?(?:score|rating))|my)\s(?:(?:final|overall|best)\s)?(?:answer|credence|{_MEASURES}){_OF_A_YES}[*_]*\sis\b|"
    r"\bI(?:\swould|['’]d)?\s(?:say|estimate|give\s(?:it|this)|put\s(?:it|this)\sat|rate\s(?:it|this))\b",
)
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


def parse_credence(raw: str, cut_off: bool = False) -> Reply:
    """The credence in the reply `raw`, as the probability of the first of two labels.

    `cut_off` says that the token limit ended the reply.
    """
    text = without_drafts(raw)
    stated = partial(_stated, needs_unit=_OTHER_SCALE.search(text) is not None)
    try:
        credence, reasons = settle(raw, cut_off, _CUES, stated, lambda text: stated(_bare_line(text)), _mentioned)
        # "No, 90%" may be a chance of 90 or of 10.
        for verdict in _VERDICT.findall(text):
            if credence != 50 and (verdict.lower() in ("yes", "true")) != (credence > 50):
                raise NoAnswer("its yes or no contradicts its number")
    except NoAnswer as why:
        return Reply(raw=raw, failure=str(why), cut_off=cut_off)
    share = credence / 100
    return Reply(int(share <= 0.5), probabilities=(share, 1 - share), explanation=reasons, raw=raw, cut_off=cut_off)


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def _mentioned(text: str) -> set[float]:
    return {_number(number) for number in re.findall(_NUMBER, text)}


def _stated(said: str, needs_unit: bool) -> float | None:
    """With `needs_unit`, the reply speaks of another scale, so a plain number cannot be trusted."""
    found = _STATED.match(said)
    if not found or re.match(r"1[.)]\s+\S", said):  # the first item of a list
        return None
    rest = re.split(BECAUSE, SENTENCE_END.split(said[found.end() :])[0], flags=FLAGS)[0]
    if re.match(r"\W*(?:\w+\W+){0,3}\d|\W*(?:or|to)\b|\s*\+", rest, FLAGS):
        raise NoAnswer("hedged between credences")
    is_counted = re.match(r"\s*\w", rest) is not None  # as in "3 details" or "90% chance"
    has_unit = found["percent"] or found["whole"]
    if said[found.end() :].startswith(("?", "‰")) or (is_counted and not (has_unit and _IS_OF_A_YES.match(rest))):
        return None
    credence = _credence(found, needs_unit or re.match(r"\W*(?:out of|on a|stars?)\b", rest, FLAGS) is not None)
    says_of_what = is_counted or re.match(r"\W*(?:chance|probability|likely|sure|confiden|certain)", rest, FLAGS)
    opens_with_no = re.fullmatch(rf"\W*(?:{_DENIAL.pattern})\W*", rest, FLAGS)
    if (says_of_what and _DENIAL.search(rest)) or (opens_with_no and credence > 50):
        raise NoAnswer("its number may be the chance of a no")
    return credence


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


def _bare_line(text: str) -> str:
    """With no cue, a number counts only alone on the first or last line, or as a percentage that opens the reply."""
    lines = [line for line in text.splitlines() if line.strip()]
    alone = [line for line in lines if (found := _STATED.match(line)) and not re.search(r"\w", line[found.end() :])]
    if len(alone) == 1 and alone[0] in (lines[0], lines[-1]) and (alone[0] == lines[0] or stands_apart(text)):
        return alone[0]
    opening = _STATED.match(text)
    is_only_one = len(re.findall(r"\d\s?%", text)) == 1 and not alone
    return lines[0] if opening and opening["percent"] and is_only_one else ""
