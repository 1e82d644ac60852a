"""`civpro`: synthetic U.S. civil-procedure questions. The facts are drawn, and the answer follows from the rule."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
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
_MOST_DRAWS = 1000

NAMES = "Ada Ben Cora Dev Elena Farid Grace Hugo Iris Jon Kim Leo Maya Noor Omar Pia Rosa Sam Tara Victor".split()  # noqa: SIM905
# Each is a single federal district, so a state names a venue.
STATES = "Alaska Arizona Colorado Delaware Hawaii Kansas Maine Maryland Minnesota Nebraska Nevada Oregon Utah".split()  # noqa: SIM905


@dataclass(frozen=True)
class Case:
    """Drawn facts, and what the rule makes of them. The analysis restates the facts before it applies the rule."""

    slots: dict[str, Any]
    outcome: str
    analysis: str
    phrase: int = 0
    options: Sequence[str] = field(default_factory=tuple)  # where the outcomes differ from case to case


def _citizenship(random: Random, *, diverse: bool) -> tuple[dict[str, Any], str]:
    plaintiff, other = random.sample(STATES, 2)
    finding = "different states" if diverse else "the same state"
    slots = {"p_state": plaintiff, "d_state": other if diverse else plaintiff}
    return slots, f"One party is from {{first_state}} and the other from {{second_state}}: {finding}"


def _stake(random: Random, *, enough: bool) -> tuple[dict[str, Any], str]:
    dollars = 1000 * (random.randrange(80, 400, 5) if enough else random.randrange(10, 80, 5))
    return {"amount": f"${dollars:,}"}, f"{{amount}} is {'more' if enough else 'not more'} than $75,000"


# Each family takes a turn number, which steers the facts so that its outcomes come up equally often.
def _diversity(random: Random, turn: int) -> Case:
    slots, finding = _citizenship(random, diverse=turn % 2 == 0)
    outcome = ("diverse", "not diverse")[turn % 2]
    return Case(slots, outcome, f"{finding}, so they are {outcome}.")


def _amount(random: Random, turn: int) -> Case:
    slots, finding = _stake(random, enough=turn % 2 == 0)
    if turn % 2:
        return Case(slots, "too little", f"{finding}, so the amount is too low.")
    return Case(slots, "enough", f"{finding}, so the amount is enough.")


def _jurisdiction(random: Random, turn: int) -> Case:
    states, citizenship = _citizenship(random, diverse=turn % 3 != 1)
    amount, stake = _stake(random, enough=turn % 3 != 2)
    outcome, analysis = (
        ("jurisdiction", f"{citizenship}. {stake}, so there is jurisdiction."),
        ("not diverse", f"{citizenship}, so they are not diverse."),
        ("too little", f"{citizenship}. {stake}, so the amount is too low."),
    )[turn % 3]
    return Case(states | amount, outcome, analysis)


def _venue(random: Random, turn: int) -> Case:
    plaintiff, defendant, event, other = random.sample(STATES, 4)
    slots = {"p_state": plaintiff, "d_state": defendant, "event_state": event, "other_state": other}
    proper = (defendant, event)[turn % 2]
    analysis = "The defendant resides in {d_state} and the events occurred in {event_state}, so either is proper."
    return Case(slots, proper, analysis, options=(proper, plaintiff, other))


def _removal(random: Random, turn: int) -> Case:
    home, away = random.sample(STATES, 2)
    # A thirtieth day that falls on a weekend or a holiday can make days 31 to 33 timely.
    days = random.randint(34, 95) if turn % 3 == 2 else random.randint(5, 30)
    outcome, finding = (
        ("proper", "different states. {days} days is within 30, so the removal is proper."),
        ("home state", "the same state, so a local defendant cannot remove."),
        ("late", "different states. {days} days is more than 30, so the removal is late."),
    )[turn % 3]
    slots = {"d_state": home, "forum": home if outcome == "home state" else away, "days": days}
    return Case(slots, outcome, f"The defendant is from {{d_state}} and was sued in {{forum}}: {finding}")


def _deadline(random: Random, turn: int) -> Case:
    event, days, start = (
        ("The defendant was served", 21, "service"),
        ("Service was waived within the country", 60, "the sending of the request"),
        ("Service was waived from abroad", 90, "the sending of the request"),
        ("A motion to dismiss was denied", 14, "notice of the denial"),
    )[turn % 4]
    analysis = f"{event}, so the period is {days} days from {start}."
    return Case({"d_state": random.choice(STATES)}, str(days), analysis, phrase=turn % 4)


def _service(random: Random, turn: int) -> Case:
    age = random.randint(12, 17) if turn % 3 == 2 else random.randint(18, 70)
    outcome, finding = (
        ("valid", "not a party. Age {age} is at least 18, so service is valid."),
        ("party", "a party, so service is invalid."),
        ("minor", "not a party. Age {age} is under 18, so the server is too young."),
    )[turn % 3]
    return Case({"age": age}, outcome, f"The server is {{phrase}}: {finding}", phrase=int(outcome == "party"))


def _appeal(_: Random, turn: int) -> Case:
    kind, days = (("private", "30"), ("federal", "60"))[turn % 2]
    analysis = f"The case involves {{phrase}}: a {kind} party, so the limit is {days} days from entry of judgment."
    return Case({}, days, analysis, phrase=turn % 2)


_RULES: Mapping[str, Callable[[Random, int], Case]] = {
    "diversity": _diversity,
    "amount": _amount,
    "venue": _venue,
    "removal": _removal,
    "deadline": _deadline,
    "service": _service,
    "appeal": _appeal,
    "jurisdiction": _jurisdiction,
}


@cache
def families() -> dict[str, Any]:
    return dict(yaml.safe_load((ROOT / "data" / "civpro.yaml").read_text(encoding="utf-8")))


@cache
def generate_civpro(seed: int = 0) -> QuestionSet:
    random = Random(seed)
    questions = [
        question
        for family in _RULES
        for number in range(len(families()[family]["wordings"]))
        for question in _distinct_questions(random, family, number)
    ]
    random.shuffle(questions)
    questions.sort(key=lambda question: SPLITS.index(question.split))
    return QuestionSet("civpro", tuple(questions), CREDIT, synthetic=True)


def _split_of(wording: int) -> str:
    return SPLIT_OF_WORDING[wording % len(SPLIT_OF_WORDING)]


def _distinct_questions(random: Random, family: str, number: int) -> Iterator[Question]:
    texts: set[str] = set()
    for turn in range(QUESTIONS_PER_WORDING[_split_of(number)]):
        draws = (_question(random, family, number, turn) for _ in range(_MOST_DRAWS))
        question = next(question for question in draws if question.text not in texts)
        texts.add(question.text)
        yield question


def _with_articles(text: str) -> str:
    return re.sub(r"\b([Aa]) (?=Alaska|Arizona|Oregon|18\b|\$8)", r"\1n ", text)


def _question(random: Random, family: str, number: int, turn: int) -> Question:
    facts, ask, patterns, *phrases = families()[family]["wordings"][number]
    case = _RULES[family](random, turn)
    slots = dict(zip("pd", random.sample(NAMES, 2), strict=True)) | case.slots
    if phrases:
        slots["phrase"] = phrases[0][case.phrase].format(**slots)
    if "p_state" in slots:  # an analysis names the parties' states in the order of the question
        named = sorted(("p_state", "d_state"), key=facts.index)
        slots |= {"first_state": slots[named[0]], "second_state": slots[named[1]]}
    outcomes = case.options or families()[family]["outcomes"]
    if isinstance(patterns, str):
        patterns = [patterns] * len(outcomes)
    words = {o: pattern.format(outcome=o, state=o, **slots) for o, pattern in zip(outcomes, patterns, strict=True)}

    order = random.sample([outcome for outcome in outcomes if outcome != case.outcome], len(outcomes) - 1)
    position = (turn + turn // len(outcomes) + number) % len(outcomes)
    order.insert(position, case.outcome)
    return Question(
        id=f"{family}-{number + 1}-{turn + 1}",
        text=_with_articles(f"{facts} {ask}".format(**slots)),
        candidates=tuple(words[outcome] for outcome in order),
        right=(position,),
        context=families()[family]["introduction"],
        analysis=case.analysis.format(**slots),
        split=_split_of(number),
        family=family,
        outcomes=tuple(order),
    )
