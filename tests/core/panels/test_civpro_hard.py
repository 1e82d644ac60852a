"""Each answer is worked out again here from the question's own words."""

import re

import pytest

from voirdire.core.panels.civpro import STATES
from voirdire.core.panels.civpro_hard import generate_civpro_hard

HARD = generate_civpro_hard()
STATE = "|".join(STATES)
DISTRACTOR = re.compile(
    "visits|arose|practises|Interest| earns|Legal costs|customers|warehouse|advertises|shops|comes from|witness|signed|"
    "Trial is|simmered|talks|Division|was filed on|prefer|last hearing|Serving the|an hour|neighbouring"
)


def deciding(question):
    """The facts, without the distractors and without the sentences that ask."""
    return " ".join(s for s in re.split(r"(?<=\.) ", question.text) if not DISTRACTOR.search(s) and s[-1] != "?")


def dollars(text):
    return [int(digits) for digits in re.findall(r"\$(\d+),000", text)]


def days(text):
    return int(re.search(r"(\d+) days", text)[1])


def jurisdiction(text):
    first, second = re.findall(STATE, text)
    return "not diverse" if first == second else "jurisdiction" if dollars(text)[0] > 75 else "too little"


def corporation(text):
    home, charter, seat = re.findall(STATE, text)
    return {charter: "incorporation", seat: "headquarters"}.get(home, "diverse")


def removal(text):
    return "home state" if len(set(re.findall(STATE, text))) == 1 else "late" if days(text) > 30 else "proper"


def division(text):
    home = {"lease": "West", "patent": "North", "wage": "South"}[re.search("lease|patent|wage", text)[0]]
    return "Central" if dollars(text)[0] > 50 else home


def jury_demand(text):
    limit = {"contract": 40, "injury": 20, "libel": 60}[re.search("contract|injury|libel", text)[0]]
    return "late" if days(text) > limit else "timely"


def fee(text):
    filers = re.findall("company|person|charity", text)
    filer = filers[bool(re.search("sued by|lawsuit from", text))]
    fees = {"company": 140, "person": 300, "charity": 210}
    return f"${fees[filer] + 25 * ('on paper' in text)}"


RULES = {
    "jurisdiction": jurisdiction,
    "corporation": corporation,
    "removal": removal,
    "aggregation": lambda text: "enough" if sum(dollars(text)) > 75 else "too little",
    "local jury demand": jury_demand,
    "local division": division,
    "local deposition": lambda text: (
        "barred day" if "Wednesday" in text else "short notice" if days(text) < 20 else "allowed"
    ),
    "local fee": fee,
}


@pytest.mark.parametrize("family", RULES)
def test_the_key_follows_from_the_facts_and_no_distractor_bears_on_it(family):
    questions = [question for question in HARD.questions if question.family == family]
    assert len(questions) == 290
    for question in questions:
        assert RULES[family](deciding(question)) == question.outcomes[question.right[0]], question.text
        assert DISTRACTOR.search(question.text)


def test_an_analysis_ends_in_the_right_candidate_and_cites_only_people_who_are_named():
    for question in HARD.questions:
        assert question.analysis.lower().endswith(f"so {question.candidates[question.right[0]].lower()}")
        cited = set(re.findall(rf"{STATE}|\b(?:Ada|Ben|Cora|Kim|Omar)\b", question.analysis))
        assert all(word in question.text for word in cited)


def test_only_the_analyses_state_a_local_rule():
    for question in HARD.questions:
        assert ("Local Rule" in question.analysis) == question.family.startswith("local")
        assert "Rule" not in question.context + question.text + "".join(question.candidates)


def test_dev_and_test_word_their_facts_as_no_other_split_does():
    def openings(split):
        slots = rf"{STATE}|\$[\d,]+|[A-Z]\w+|\d+|an?\b"
        return {(q.family, re.sub(slots, "", q.text.partition(". ")[0])) for q in HARD.split(split)}

    train, dev, test = map(openings, ("train", "dev", "test"))
    assert not (train & dev or train & test or dev & test) and not HARD.leak_warnings()
    assert [len(HARD.split(split)) for split in ("train", "dev", "test")] == [1920, 200, 200]
