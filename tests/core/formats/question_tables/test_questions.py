import re
from collections import Counter
from contextlib import suppress

import pytest
from helpers import cli
from hypothesis import given, settings
from hypothesis import strategies as st

from voirdire.core.errors import NeedsDecision, VoirdireError
from voirdire.core.formats.files.source import Source
from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.reading import read_answered_set
from voirdire.core.panels.civpro import families, generate_civpro
from voirdire.core.panels.questions import NONE_OF_THE_ABOVE, SPLITS

SEMEVAL = """,question,answer,label,analysis,complete analysis,explanation,idx
0,Who may sue?,Ann,0,No.,All.,Intro,10
1,Who may sue?,Bo,1,Bo may.,All.,Intro,11
2,Is it late?,Yes,0,It is not.,All.,Intro,12
"""
OWN = "question,A,B,answer\nSky?,red,blue,B\nGrass?,green,pink,A\n"


def questions(text, name="q_dev.csv", **options):
    data = text.encode() if isinstance(text, str) else text
    return read_answered_set([Source(name, data)], "q", ImportOptions(**options)).questions.questions


def test_semeval_rows_are_grouped_and_gain_none_of_the_above():
    first, second = questions(SEMEVAL)
    assert (first.candidates, first.right, first.row_ids) == (("Ann", "Bo", NONE_OF_THE_ABOVE), (1,), ("10", "11"))
    assert (first.context, first.analysis, first.split) == ("Intro", "Bo may.", "dev")
    assert (second.right, second.rows) == ((1,), 1)
    assert questions("question,answer,explanation,idx\nQ?,A,Intro,1\n")[0].right is None


def test_a_question_in_two_splits_is_warned_of():
    sources = [Source(f"{split}.csv", SEMEVAL.encode()) for split in ("train", "dev")]
    assert "2 questions in two splits" in read_answered_set(sources, "q").questions.leak_warnings()[0]


@pytest.mark.parametrize(
    "text",
    [
        OWN.replace(",", ";").encode("utf-16"),
        "Quiz\n\n" + OWN.replace("question,A,B,answer", "Question , Option 1,option_2,Correct"),
        OWN.replace(",B\nG", ",blue\nG").replace(",A\n", ",(a)\n"),
        'question,choices,answer\nSky?,"[""red"", ""blue""]",1\nGrass?,green | pink,0\n',
        '{"question":"Sky?","options":["A)red","B)blue"],"correct":2}\n{"question":"Grass?","options":["green","pink"],"correct":1}',
    ],
)
def test_variants_of_the_own_format(text):
    assert questions(text) == questions(OWN)


def test_an_answer_is_never_guessed():
    ambiguous = "question,A,B,C,answer\nQ?,x,y,z,1\nR?,x,y,z,2\n"
    with pytest.raises(NeedsDecision, match="0-based, 1-based"):
        questions(ambiguous)
    assert questions(ambiguous, decisions={"answers": "1-based"})[0].right == (0,)
    with pytest.raises(NeedsDecision, match="row 3, column “answer”: “E” is not among"):
        questions(OWN.replace(",A\n", ",E\n"))


@pytest.mark.parametrize("whole", [SEMEVAL, OWN])
@settings(max_examples=60)
@given(random=st.randoms(use_true_random=True))
def test_a_damaged_file_gives_sound_questions_or_a_clear_error(whole, random):
    at = random.randrange(len(whole))
    with suppress(VoirdireError):
        for question in questions(whole[:at] + random.choice('",\n[\x00x') + whole[at + random.randrange(9) :]):
            assert all(right < len(question.candidates) for right in question.right or ())


@pytest.mark.parametrize(("name", "total", "each"), [("mmlu-law", 1709, 4), ("aqua-rat", 508, 5), ("comve", 2500, 2)])
def test_public_sets_import_with_no_mapping(real_data, name, total, each):
    result = cli("questions", "import", real_data(name), "--json")
    assert (result["questions"], result["candidates"]) == (total, total * each)


def test_civpro_is_large_balanced_and_shares_no_wording_between_splits():
    civpro = generate_civpro()
    assert civpro.synthetic and not civpro.leak_warnings()
    assert min(len(civpro.split(split)) for split in SPLITS) >= 200
    assert len(families()) >= 6
    for family in families().values():
        for part in range(3):
            assert len({str(wording[part]) for wording in family["wordings"]}) == len(family["wordings"]) >= 12
    wordings = [{q.id.rpartition("-")[0] for q in civpro.split(split)} for split in SPLITS]
    assert sum(map(len, wordings)) == len(set().union(*wordings))
    for size in (2, 3, 4):
        letters = Counter(q.right for q in civpro.questions if len(q.candidates) == size)
        assert len(letters) == size and max(letters.values()) < 1.2 * min(letters.values())


def test_civpro_answers_follow_from_the_words_of_the_question():
    for question in generate_civpro().questions:
        outcome = question.outcomes[question.right[0]]
        if question.family == "amount":
            [amount] = set(re.findall(r"\$(\d+),000", question.text))
            assert (outcome == "enough") == (int(amount) > 75)
        if question.family == "removal" and outcome != "home state":
            assert (outcome == "late") == (int(re.search(r"\d+", question.text)[0]) > 30)
