"""`civpro`: synthetic U.S. civil-procedure questions. The facts are drawn, and the answer follows from the rule."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from random import Random
from typing import Any

import yaml

from voirdire import ROOT
from voirdire.core.panels.questions import SPLITS, Question, QuestionSet

CREDIT = "Synthetic: generated from simplified rules of U.S. civil procedure, in model-written wordings."
SPLIT_OF_WORDING = ("train", "dev", "train", "test", "train")
# Multiples of 12, so that two, three or four answers balance exactly.
QUESTIONS_PER_WORDING = {"train": 24, "dev": 12, "test": 12}

_NAMES = "Ada Ben Cora Dev Elena Farid Grace Hugo Iris Jon Kim Leo Maya Noor Omar Pia Rosa Sam Tara Victor".split()  # noqa: SIM905
# Each is a single federal district, so a state names a venue.
_STATES = "Alaska Arizona Colorado Delaware Hawaii Kansas Maine Maryland Minnesota Nebraska Nevada Oregon Utah".split()  # noqa: SIM905


@dataclass(frozen=True)
class Case:
    """Drawn facts, and what the rule makes of them."""

    slots: dict[str, Any]
    outcome: str
    analysis: str
    phrase: int = 0
    options: Sequence[str] = field(default_factory=tuple)  # where the outcomes differ from case to case


# Each family takes a turn number, which steers the facts so that its outcomes come up equally often.
def _diversity(random: Random, turn: int) -> Case:
    plaintiff, other = random.sample(_STATES, 2)
    defendant = (other, plaintiff)[turn % 2]
    slots = {"p_state": plaintiff, "d_state": defendant}
    if plaintiff == defendant:
        return Case(slots, "not diverse", f"Both parties are citizens of {plaintiff}, so they are not diverse.")
    return Case(slots, "diverse", f"{plaintiff} and {defendant} are different states, so the parties are diverse.")


def _amount(random: Random, turn: int) -> Case:
    dollars = 1000 * (random.randrange(80, 400, 5), random.randrange(10, 80, 5))[turn % 2]
    amount = f"${dollars:,}"
    if dollars > 75_000:
        return Case({"amount": amount}, "enough", f"{amount} is more than $75,000, so the amount is met.")
    return Case({"amount": amount}, "too little", f"{amount} is not more than $75,000, so the amount is not met.")


def _venue(random: Random, turn: int) -> Case:
    plaintiff, defendant, event, other = random.sample(_STATES, 4)
    slots = {"p_state": plaintiff, "d_state": defendant, "event_state": event, "other_state": other}
    proper, ground = ((defendant, "defendant resides"), (event, "events occurred"))[turn % 2]
    analysis = f"The {ground} in {proper}, so venue is proper there."
    return Case(slots, proper, analysis, options=(proper, plaintiff, other))


def _removal(random: Random, turn: int) -> Case:
    home, away = random.sample(_STATES, 2)
    forum = home if turn % 3 == 1 else away
    days = random.randint(31, 95) if turn % 3 == 2 else random.randint(5, 30)
    slots = {"d_state": home, "forum": forum, "days": days}
    if forum == home:
        return Case(
            slots, "home state", f"The defendant is a citizen of {home} and was sued there, which bars removal."
        )
    if days > 30:
        return Case(slots, "late", f"{days} days is more than 30, so the removal is late.")
    return Case(slots, "proper", f"{days} days is within 30, and {forum} is not the defendant's state.")


def _deadline(random: Random, turn: int) -> Case:
    event, days = (
        ("The defendant was served", 21),
        ("Service was waived within the country", 60),
        ("Service was waived from abroad", 90),
        ("A motion to dismiss was denied", 14),
    )[turn % 4]
    analysis = f"{event}, so the answer is due in {days} days."
    return Case({"d_state": random.choice(_STATES)}, str(days), analysis, phrase=turn % 4)


def _service(random: Random, turn: int) -> Case:
    is_party = turn % 3 == 1
    age = random.randint(12, 17) if turn % 3 == 2 else random.randint(18, 70)
    if is_party:
        return Case({"age": age}, "party", "The server is a party, and a party may not serve.", phrase=1)
    if age < 18:
        return Case({"age": age}, "minor", f"The server is {age}, which is under 18.")
    return Case({"age": age}, "valid", f"The server is {age} and not a party, so service is valid.")


def _appeal(_: Random, turn: int) -> Case:
    if turn % 2:
        return Case({}, "60", "The federal government is a party, so the limit is 60 days.", phrase=1)
    return Case({}, "30", "All parties are private, so the limit is 30 days.")


_RULES: Mapping[str, Callable[[Random, int], Case]] = {
    "diversity": _diversity,
    "amount": _amount,
    "venue": _venue,
    "removal": _removal,
    "deadline": _deadline,
    "service": _service,
    "appeal": _appeal,
}


@cache
def families() -> dict[str, Any]:
    return dict(yaml.safe_load((ROOT / "data" / "civpro.yaml").read_text(encoding="utf-8")))


@cache
def generate_civpro(seed: int = 0) -> QuestionSet:
    random = Random(seed)
    questions = [
        _question(random, family, number, turn)
        for family in _RULES
        for number in range(len(families()[family]["wordings"]))
        for turn in range(QUESTIONS_PER_WORDING[_split_of(number)])
    ]
    random.shuffle(questions)
    questions.sort(key=lambda question: SPLITS.index(question.split))
    return QuestionSet("civpro", tuple(questions), CREDIT, synthetic=True)


def _split_of(wording: int) -> str:
    return SPLIT_OF_WORDING[wording % len(SPLIT_OF_WORDING)]


def _question(random: Random, family: str, number: int, turn: int) -> Question:
    facts, ask, patterns, *phrases = families()[family]["wordings"][number]
    case = _RULES[family](random, turn)
    slots = dict(zip("pd", random.sample(_NAMES, 2), strict=True)) | case.slots
    if phrases:
        slots["phrase"] = phrases[0][case.phrase].format(**slots)
    outcomes = case.options or families()[family]["outcomes"]
    if isinstance(patterns, str):
        patterns = [patterns] * len(outcomes)
    words = {o: pattern.format(outcome=o, state=o, **slots) for o, pattern in zip(outcomes, patterns, strict=True)}

    order = random.sample([outcome for outcome in outcomes if outcome != case.outcome], len(outcomes) - 1)
    position = (turn + turn // len(outcomes) + number) % len(outcomes)
    order.insert(position, case.outcome)
    return Question(
        id=f"{family}-{number + 1}-{turn + 1}",
        text=f"{facts} {ask}".format(**slots),
        candidates=tuple(words[outcome] for outcome in order),
        right=(position,),
        context=families()[family]["introduction"],
        analysis=case.analysis,
        split=_split_of(number),
        family=family,
        outcomes=tuple(order),
    )
