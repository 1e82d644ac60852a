"""`civpro-hard`: synthetic questions with distractors, two rules each, and the local rules of an invented court.

No question states a local rule. Only the analyses do, so a model knows one only if it was trained on them.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Any

import yaml

from voirdire import ROOT
from voirdire.core.panels.civpro import NAMES, STATES
from voirdire.core.panels.questions import Question, QuestionSet

CREDIT = (
    "Synthetic: generated from simplified rules of U.S. civil procedure and the local rules of an invented court, "
    "in model-written wordings."
)
WORDINGS = {"train": slice(0, 5), "dev": slice(5, 7), "test": slice(7, 9)}
QUESTIONS_PER_FAMILY = {"train": 240, "dev": 25, "test": 25}

JURY_DAYS = {"contract": 40, "injury": 20, "libel": 60}
DIVISIONS = {"lease": "West", "patent": "North", "wage": "South"}
CENTRAL_ABOVE = 50_000
BARRED_DAY, NOTICE_DAYS = "Wednesday", 20
FEES, PAPER_FEE = {"company": 140, "person": 300, "charity": 210}, 25

_FIRMS = ("Apex Tools", "Blue Foods", "Crown Motors", "Delta Glass", "Eagle Farms", "Summit Steel")
_OTHER_DAYS = ("Monday", "Tuesday", "Thursday", "Friday")


@dataclass(frozen=True)
class Case:
    """Drawn facts. `reasoning` goes on from the words that cite them, and `right` is a position in `outcomes`."""

    slots: dict[str, Any]
    reasoning: str
    outcomes: Sequence[str]
    right: int


def _dollars(random: Random, least: int, most: int, step: int = 5000) -> str:
    return f"${random.randrange(least, most + 1, step):,}"


def _more(is_more: bool) -> str:
    return "more than" if is_more else "not more than"


def _two_states(random: Random, *, same: bool) -> tuple[str, str, dict[str, str]]:
    """With a third for a distractor, which suggests the opposite finding where it can."""
    first, second, third = random.sample(STATES, 3)
    decoy = third if same else random.choice([first, third])
    return (
        first,
        first if same else second,
        {"x_state": decoy, "states": "the same state" if same else "different states"},
    )


# Each family takes a turn number, which steers the facts so that its outcomes come up equally often.
def _jurisdiction(random: Random, turn: int) -> Case:
    right = turn % 3
    plaintiff, defendant, slots = _two_states(random, same=right == 1)
    amount = _dollars(random, 20_000, 75_000) if right == 2 else _dollars(random, 80_000, 200_000)
    slots |= {
        "p_state": plaintiff,
        "d_state": defendant,
        "amount": amount,
        "x_amount": _dollars(random, 10_000, 95_000),
    }
    return Case(slots, f", which is {_more(right != 2)} $75,000.", ("jurisdiction", "not diverse", "too little"), right)


def _corporation(random: Random, turn: int) -> Case:
    right = turn % 3
    other, charter, seat, decoy = random.sample(STATES, 4)
    slots = {"charter": charter, "seat": seat, "p_state": (other, charter, seat)[right], "firm": random.choice(_FIRMS)}
    slots["x_state"] = decoy if right else random.choice([other, decoy])
    finding = ("neither of those states", "the state of incorporation", "the state of the headquarters")[right]
    return Case(slots, f", which is {finding}.", ("diverse", "incorporation", "headquarters"), right)


def _removal(random: Random, turn: int) -> Case:
    right = turn % 3
    forum, home, slots = _two_states(random, same=right == 1)
    # A thirtieth day that falls on a weekend or a holiday can make days 31 to 33 timely.
    days = random.randint(34, 70) if right == 2 else random.randint(5, 29)
    facts = {**slots, "d_state": home, "forum": forum, "days": days, "x_days": random.randint(10, 90)}
    return Case(facts, f", which is {_more(right == 2)} 30.", ("proper", "home state", "late"), right)


def _aggregation(random: Random, turn: int) -> Case:
    right, claims = turn % 2, range(10_000, 75_000, 10_000)
    first, second = random.choice([(a, b) for a in claims for b in claims if (a + b > 75_000) != right])
    slots = {"first": f"${first:,}", "second": f"${second:,}", "total": f"${first + second:,}"}
    slots["x_amount"] = _dollars(random, 15_000, 65_000, 10_000)
    return Case(slots, f", which is {_more(not right)} $75,000.", ("enough", "too little"), right)


def _jury_demand(random: Random, turn: int) -> Case:
    right, kind = turn % 2, random.choice(list(JURY_DAYS))
    limit = JURY_DAYS[kind]
    days = limit + random.randint(2, 15) * (1 if right else -1)
    reasoning = f". Local Rule 4 allows {limit} days in a {kind} case. {days} is {_more(days > limit)} {limit}."
    return Case({"kind": kind, "days": days, "x_days": random.randint(10, 90)}, reasoning, ("timely", "late"), right)


def _division(random: Random, turn: int) -> Case:
    right, divisions = turn % 4, (*DIVISIONS.values(), "Central")
    is_large = right == 3
    kind = random.choice(list(DIVISIONS)) if is_large else list(DIVISIONS)[right]
    amount = _dollars(random, CENTRAL_ABOVE + 5000, 95_000) if is_large else _dollars(random, 10_000, CENTRAL_ABOVE)
    slots = {"kind": kind, "amount": amount, "x_division": random.choice(divisions)}
    slots["x_amount"] = _dollars(random, 10_000, 95_000)
    reasoning = (
        f". Local Rule 2 sends {kind} cases to {DIVISIONS[kind]}, but claims over ${CENTRAL_ABOVE:,} to Central. "
        f"{amount} is {_more(is_large)} ${CENTRAL_ABOVE:,}."
    )
    return Case(slots, reasoning, divisions, right)


def _deposition(random: Random, turn: int) -> Case:
    right = turn % 3
    day = BARRED_DAY if right == 1 else random.choice(_OTHER_DAYS)
    days = random.randint(8, NOTICE_DAYS - 1) if right == 2 else random.randint(NOTICE_DAYS + 1, 35)
    slots = {"day": day, "days": days, "x_days": random.randint(40, 90)}
    slots["x_day"] = random.choice([other for other in (*_OTHER_DAYS, BARRED_DAY) if other != day])
    reasoning = (
        f". Local Rule 9 bars {BARRED_DAY}s and requires {NOTICE_DAYS} days. "
        f"{day} is {'barred' if right == 1 else 'allowed'}, and {days} is {'less' if right == 2 else 'more'} "
        f"than {NOTICE_DAYS}."
    )
    return Case(slots, reasoning, ("allowed", "barred day", "short notice"), right)


def _fee(random: Random, turn: int) -> Case:
    filer, on_paper = list(FEES)[turn % 3], turn % 2
    fees = [f"${fee + extra}" for fee in FEES.values() for extra in (0, PAPER_FEE)]
    due = f"${FEES[filer] + PAPER_FEE * on_paper}"
    slots = {"filer": filer, "how": "on paper" if on_paper else "online", "x_fee": random.choice(fees)}
    slots["x_filer"] = random.choice([other for other in FEES if other != filer])
    reasoning = f". Local Rule 5 charges a {filer} ${FEES[filer]}, and ${PAPER_FEE} more for filing on paper."
    return Case(slots, reasoning, (due, *random.sample([fee for fee in fees if fee != due], 3)), 0)


_RULES: Mapping[str, Callable[[Random, int], Case]] = {
    "jurisdiction": _jurisdiction,
    "corporation": _corporation,
    "removal": _removal,
    "aggregation": _aggregation,
    "local jury demand": _jury_demand,
    "local division": _division,
    "local deposition": _deposition,
    "local fee": _fee,
}


@cache
def generate_civpro_hard(seed: int = 0) -> QuestionSet:
    families = yaml.safe_load((ROOT / "data" / "civpro-hard.yaml").read_text(encoding="utf-8"))
    questions = []
    for split, size in QUESTIONS_PER_FAMILY.items():
        random = Random(f"{seed} {split}")
        drawn = [_question(random, name, families[name], split, turn) for name in _RULES for turn in range(size)]
        questions += random.sample(drawn, len(drawn))
    return QuestionSet("civpro-hard", tuple(questions), CREDIT, synthetic=True)


def _filled(text: str, slots: Mapping[str, Any]) -> str:
    return re.sub(r"\b([Aa]) (?=Alaska|Arizona|Oregon|injury)", r"\1n ", text.format(**slots))


def _question(random: Random, name: str, family: Mapping[str, Any], split: str, turn: int) -> Question:
    case = _RULES[name](random, turn)
    slots = dict(zip("pd", random.sample(NAMES, 2), strict=True)) | case.slots
    opening, *rest = (random.choice(wordings[WORDINGS[split]]) for wordings in family["facts"])
    for distractors in family["distractors"]:
        rest.insert(random.randint(0, len(rest)), random.choice(distractors))
    ask = random.choice(family["asks"])
    candidates = ask["candidates"]
    if isinstance(candidates, str):
        candidates = [candidates.format(outcome=outcome) for outcome in case.outcomes]
    conclusion = candidates[case.right]
    order = random.sample(range(len(candidates)), len(candidates))
    return Question(
        id=f"{name.replace(' ', '-')}-{split}-{turn + 1}",
        text=_filled(" ".join([opening, *rest, ask["ask"]]), slots),
        candidates=tuple(candidates[i] for i in order),
        right=(order.index(case.right),),
        context=family["context"],
        analysis=_filled(f"{ask['cites']}{case.reasoning} So {conclusion[0].lower()}{conclusion[1:]}", slots),
        split=split,
        family=name,
        outcomes=tuple(case.outcomes[i] for i in order),
    )
