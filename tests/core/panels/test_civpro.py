import re
from collections import Counter

from voirdire.core.panels.civpro import STATES, families, generate_civpro

QUESTIONS = generate_civpro().questions


def of_family(family):
    return [(question, question.outcomes[question.right[0]]) for question in QUESTIONS if question.family == family]


def test_no_question_is_asked_twice():
    assert len({question.text for question in QUESTIONS}) == len(QUESTIONS)


def test_articles_agree_with_what_was_drawn():
    texts = " ".join(question.text for question in QUESTIONS)
    assert not re.search(r"\b[Aa] ([AO][a-z]|18\b|\$8)|\b[Aa]n Utah", texts)
    assert all(words in texts for words in ("an Alaska", "a Utah", "an $8"))


def test_no_removal_falls_on_a_day_that_a_weekend_could_save():
    days = {int(re.search(r"\d+", question.text)[0]) for question, _ in of_family("removal")}
    assert 30 in days and min(day for day in days if day > 30) == 34


def test_jurisdiction_needs_both_rules():
    """Going by the question's own words, each rule alone must be what defeats a third of the cases."""
    states, cases = "|".join(STATES), Counter()
    for question, outcome in of_family("jurisdiction"):
        first, second = re.findall(states, question.text)
        assert f"from {first} and the other from {second}" in question.analysis
        cases[first != second, int(re.search(r"\$(\d+),000", question.text)[1]) > 75, outcome] += 1
    assert cases == {
        (True, True, "jurisdiction"): 96,
        (False, True, "not diverse"): 96,
        (True, False, "too little"): 96,
    }


def test_periods_run_from_the_events_that_the_rules_name():
    assert "after entry of judgment" in families()["appeal"]["introduction"]
    for question, outcome in of_family("deadline"):
        assert ("sending of the request" in question.analysis) == (outcome in ("60", "90"))
