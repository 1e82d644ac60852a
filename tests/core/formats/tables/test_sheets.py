"""A sheet's cells decide how it is read, every cell is accounted for, and every remedy works."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from helpers import cli, cli_error, read
from hypothesis import given, settings
from hypothesis import strategies as st

from voirdire import ROOT
from voirdire.core.errors import NeedsDecision
from voirdire.core.formats.files.source import Source
from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.reader import Files
from voirdire.core.formats.reading import read_files

SHEETS = ROOT / "tests/fixtures/cases/sheets"


def sheet(name, **options):
    return read((SHEETS / name).read_bytes(), name, **options)


def shape(study):
    return len(study.trees), len(study.judges)


@pytest.mark.parametrize(
    ("name", "items", "judges"),
    [
        ("forms-with-id.csv", 3, 6),
        ("forms-short-statements.csv", 5, 6),
        ("qualtrics.csv", 3, 5),
        ("rater-names.csv", 8, 4),
        ("unanimous-item.csv", 4, 6),
    ],
)
def test_a_sheet_is_read_with_no_option(name, items, judges):
    assert shape(sheet(name)) == (items, judges)


@pytest.mark.parametrize("key", ["Name", "Subject", "PROLIFIC_PID", "id"])
def test_where_rows_could_be_raters_or_items_that_is_the_one_question(key, tmp_path):
    (file := tmp_path / "s.csv").write_text(text := (SHEETS / "named-raters.csv").read_text().replace("Name", key))
    assert "is each row a rater or an item?" in (stop := cli_error("import", file)) and "--layout survey|wide" in stop
    with pytest.raises(NeedsDecision) as question:
        read(text)
    for layout, expected in (("survey", (4, 6)), ("wide", (6, 4))):
        study = read(text, decisions={"layout": layout})
        rows = study.keyed_judgments()[["tree", "judge", "credence"]].to_numpy().tolist()
        drawn = question.value.readings[layout].astype({"Answer": float}).to_numpy().tolist()
        assert shape(study) == expected and all(row in rows for row in drawn)


def test_addresses_name_raters_and_one_who_answered_twice_is_asked_about():
    text = (SHEETS / "named-raters.csv").read_text()
    assert shape(read(re.sub(r"R(\d)", r"r\1@example.org", text).replace("Name", "Email"))) == (4, 6)
    twice = text.replace("Name", "Rater").replace("R2", "R1")
    with pytest.raises(NeedsDecision, match="second judgment by “R1”"):
        read(twice)
    assert shape(read(twice, decisions={"duplicates": "last"})) == (4, 5)


def test_a_column_on_the_scale_that_is_named_unlike_the_others_is_read_and_named():
    study = sheet("experience.csv")
    assert "Read as items too" in (said := " ".join(study.about.warnings)) and "“Years of experience”" in said
    assert shape(sheet("experience.csv", item_columns=["Q1", "Q2", "Q3", "Q4"])) == (4, 6)


def test_a_column_of_0_and_1_among_ratings_is_a_question():
    file = SHEETS / "correct-column.csv"
    stop = cli_error("audit", file)
    assert "“Correct” holds only 0 and 1" in stop and "--map" in stop and "--judge-column" in stop
    assert "perhaps 1:5" in cli_error("audit", file, "--map", "truth=Correct")
    found = cli("audit", file, "--map", "truth=Correct", "--scale", "1:5", "--json")
    assert (sorted(found["judges"]), found["reference"]) == (["R1", "R2", "R3"], "truth")
    assert shape(sheet(file.name, judge_columns=["R1", "R2", "R3"], scale="1:5")) == (8, 3)


@pytest.mark.parametrize("flags", [(), ("--map", "truth=human_label")])
def test_a_models_verdicts_beside_a_checked_sample_give_a_corrected_rate(flags):
    found = cli("audit", SHEETS / "pass-fail.csv", *flags, "--json")
    assert {name: (row["kind"], row["judged"]) for name, row in found["judges"].items()} == {
        "llm_judge": ("model", 1000)
    }
    said = " ".join(found["findings"])
    assert "says “pass” of 72% of 1,000 items" in said and "the true share is about 65%" in said


HEADERS = ["Len", "No", "Time", "N", "Age", "Year 2", "Count Basie", "No cats fly", "Mean girls", "Level", "Cost", "Al"]


@settings(max_examples=20)
@given(
    st.lists(st.sampled_from(HEADERS), min_size=3, max_size=5, unique=True),
    st.sampled_from(["Item", "Rater"]),
    st.booleans(),
)
def test_no_header_drops_a_column_that_is_on_the_scale(headers, key, is_worded):
    numbers = np.random.default_rng(0).integers(5, size=(8, len(headers)))
    words = np.array(["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"])
    frame = pd.DataFrame(words[numbers] if is_worded else numbers + 1, [f"r{n}" for n in range(8)], headers)
    assert len(read(frame.to_csv(index_label=key), scale="1:5").judgments) == frame.size


def test_a_column_off_the_scale_or_that_sums_up_the_others_is_no_judge():
    text = "item,a,b,c,words,avg_rating,SD\nx,1,2,3,140,2,1\ny,5,5,2,73,4,1.7\nz,4,2,3,12,3,1\n"
    study = read(text, scale="1:5")
    assert (list(study.judges), list(study.metadata)) == (["a", "b", "c"], ["SD", "avg_rating", "words"])


def account(text, **options):
    reading = read_files(Files([Source("s.csv", text.encode())], options=ImportOptions(**options)))
    found = reading.account().set_index("column")
    assert found.index.tolist() == list(pd.read_csv(io.StringIO(text)))
    assert (found[["read", "blank", "failed", "left_out"]].sum(axis=1) == len(reading.cells)).all()
    return found[["role", "read", "blank", "failed", "left_out"]].T.to_dict("list")


def test_every_column_and_every_cell_is_accounted_for():
    long = account(
        "item,judge,score,failure,note\na,x,80,,so\na,y,,server,\nb,x,,,\nb,y,999,,far\nb,z,20,,out\n", missing=["999"]
    )
    assert (long["score"], long["note"]) == (["credence", 2, 1, 1, 1], ["not used", 0, 2, 0, 3])
    wide = account("item,topic,ann,bo\na,law,80,n/a\nb,art,,30\nc,art,20,40\nAverage,,50,35\n")
    assert (wide["ann"], wide["bo"], wide["topic"]) == (
        ["a judge", 2, 1, 0, 1],
        ["a judge", 2, 0, 0, 2],
        ["metadata", 3, 1, 0, 0],
    )
    survey = account((SHEETS / "forms-short-statements.csv").read_text())
    assert (survey["Timestamp"], survey["Bats are blind"]) == (["not used", 0, 0, 0, 6], ["an item", 6, 0, 0, 0])
    two = account("item,criterion,judge,score\na,c1,x,80\na,c2,x,20\nb,c1,x,\nb,c2,x,60\n")
    assert two["score"] == ["credence", 3, 1, 0, 0]


@pytest.mark.parametrize(
    "words", [("Yes", "Yes", "No"), ("cat", "dog", "owl"), ("Agree", "Neutral", "Strongly disagree")]
)
def test_an_item_on_which_all_agree_stays(words):
    a, b, c = words
    assert shape(read(f"Rater,Q1,Q2,Q3\nx,{a},{c},{b}\ny,{b},{c},{a}\nz,{a},{c},{a}\n")) == (3, 3)


def test_a_stray_word_does_not_turn_ratings_into_categories_in_silence():
    text = (SHEETS / "forms-with-id.csv").read_text()
    assert read(text.replace("Neutral", "Neutral.", 1)).fingerprint == read(text).fingerprint
    assert "as categories because of “Meh”" in " ".join(read(stray := text.replace("Neutral", "Meh", 1)).about.warnings)
    assert read(stray, missing=["Meh"]).scale == read(text).scale
