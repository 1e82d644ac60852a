import io
import json
import shutil
from contextlib import suppress
from dataclasses import asdict, replace

import openpyxl
import pandas as pd
import pytest
from helpers import TREES_YAML, cli, cli_error, read
from hypothesis import given, settings
from hypothesis import strategies as st

from voirdire.core.errors import NeedsDecision, VoirdireError
from voirdire.core.formats.files import grids, limits, source
from voirdire.core.formats.reading import read_study_file
from voirdire.core.formats.writers import templates
from voirdire.core.formats.writers.export import study_bytes
from voirdire.core.store.studies import load_study, study_versions
from voirdire.core.studies.study import Study
from voirdire.core.trees.cohort import select_cohort
from voirdire.core.trees.engine import Setting, sweep
from voirdire.core.trees.frozen_plans import freeze
from voirdire.core.trees.rules import Rule

HEADER = "tree,judge,credence,truth,explanation\n"
ROWS = '007,NA,87.5,true,"café, two\nlines"\n7,123456789012345678901,75,false,\n'
CLEAN = HEADER + ROWS
FRAME = pd.read_csv(io.StringIO(CLEAN), dtype={"tree": str, "judge": str}, keep_default_na=False)


def saved(write, **options):
    buffer = io.BytesIO()
    write(buffer, **options)
    return buffer.getvalue()


def test_ids_stay_text():
    study = read(CLEAN)
    assert study.trees[["tree", "truth"]].to_numpy().tolist() == [["007", True], ["7", False]]
    assert list(study.judges) == ["NA", "123456789012345678901"]
    assert study.judgments[["credence", "explanation"]].to_numpy().tolist() == [[87.5, "café, two\nlines"], [75, ""]]


VARIANTS = {
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 with no mark": CLEAN.encode("utf-16-le"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "semicolons and decimal commas": FRAME.to_csv(index=False, sep=";", decimal=","),
    "a sep= line": "sep=;\n" + FRAME.to_csv(index=False, sep=";"),
    "a code fence": f"```csv\n{CLEAN}```\n",
    "tabs": FRAME.to_csv(index=False, sep="\t"),
    "an index column": FRAME.to_csv(),
    "header case and spaces": " Tree , JUDGE,Credence (0-100), Truth,Explanation\n" + ROWS,
    "usual other names": "item,worker,score,gold,comment\n" + ROWS,
    "title rows": "Pilot study\nMarch, week 2\n\n" + CLEAN,
    "empty rows": HEADER + ",,,,\n\n" + ROWS + "\n,,,,\n",
    "a short row": CLEAN.replace("false,", "false"),
    "stray spaces": CLEAN.replace("NA,87.5,", " NA , 87.5 , "),
    "per cent": CLEAN.replace(",75,", ",75%,"),
    "yes and 0": CLEAN.replace("true", "YES").replace("false", "0"),
    "JSON": FRAME.to_json(orient="records"),
    "JSON Lines": FRAME.to_json(orient="records", lines=True),
    "a long JSON number": FRAME.to_json(orient="records").replace('"123456789012345678901"', "123456789012345678901"),
    "Parquet": saved(FRAME.to_parquet),
    "XLSX under a title": saved(FRAME.to_excel, index=False, startrow=2, engine="openpyxl"),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_files_as_people_save_them(variant):
    assert read(VARIANTS[variant]).fingerprint == read(CLEAN).fingerprint


def test_a_footnote_is_not_taken_for_a_tree_in_silence():
    assert "unjudged items: Exported in March" in read(CLEAN + "Exported in March\n").about.warnings[0]


def test_a_wide_table_equals_the_long_one():
    long = read("tree,truth,judge,credence\na,1,ann,60\na,1,bo,70\nb,0,bo,20\n")
    assert read("tree,truth,ann,bo\na,1,60,70\nb,0,,20\n").fingerprint == long.fingerprint


def test_columns_can_be_mapped():
    mapping = {"tree": "film", "judge": "who", "credence": "belief"}
    assert read("film,who,belief\na,x,60\n", mapping=mapping).judgments["credence"].tolist() == [60]


@pytest.mark.parametrize(("values", "scale", "expected"), [((0.25, 1), "0:1", [25, 100]), ((2, 5), "1:5", [25, 100])])
def test_a_scale_is_asked_for_and_never_guessed(values, scale, expected):
    text = "tree,judge,credence\na,x,{}\nb,x,{}\n".format(*values)
    with pytest.raises(NeedsDecision, match=scale):
        read(text)
    assert read(text, scale=scale).judgments["credence"].tolist() == expected


@pytest.mark.parametrize(
    ("row", "message", "decision", "credences"),
    [
        ("b,yes,1,,x,140", "row 3, column “credence”: “140”", {"bad_credences": "clip"}, [60, 100]),
        ("b,yes,1,,x,lots", "row 3, column “credence”: “lots”", {"bad_credences": "skip"}, [60]),
        ("a,no,1,,y,20", "row 3, column “truth”: “no”", {"conflicts": "first"}, [60, 20]),
        ("a,yes,1,,x,20", "row 3, column “credence”: “20” is a second", {"duplicates": "mean"}, [40]),
        ("a,yes,2,9,x,20", "row 3, column “parent”: “9”", {"missing_parents": "detach"}, [60, 20]),
        ("a,yes,2,2,x,20", "row 3, column “parent”: “2” is circular", None, None),
        ("b,maybe,1,,x,20", "row 3, column “truth”: “maybe”", None, None),
        ("b,yes,1,,x,20,5", "row 3: there are more cells", None, None),
    ],
)
def test_a_fault_names_its_cell_and_offers_a_way_on(row, message, decision, credences):
    text = f"tree,truth,step,parent,judge,credence\na,yes,1,,x,60\n{row}\n"
    with pytest.raises(VoirdireError, match=message):
        read(text)
    if decision:
        assert read(text, decisions=decision).judgments["credence"].tolist() == credences


def test_a_failed_import_stores_nothing(workspace, tmp_path):
    (tmp_path / "bad.csv").write_text("tree,judge,credence\na,x,60\nb,x,140\n")
    assert "--bad-credences skip|clip" in cli_error("import", tmp_path / "bad.csv")
    assert "bad" not in study_versions(workspace)


def test_limits_refuse_clearly(monkeypatch):
    chain = "".join(f"t,{n + 1},{n or ''},x,50\n" for n in range(60))
    with pytest.raises(VoirdireError, match="more than 50 levels"):
        read("tree,step,parent,judge,credence\n" + chain)
    for module, limit, content, unit in (
        (limits, "_MOST_UNPACKED_BYTES", VARIANTS["XLSX under a title"], "bytes once unpacked"),
        (grids, "MOST_ROWS", CLEAN, "rows"),
        (source, "MOST_BYTES", CLEAN, "bytes"),
    ):
        monkeypatch.setattr(module, limit, 2)
        with pytest.raises(VoirdireError, match=f"more than 2 {unit}, which is the limit"):
            read(content)


def test_ought_quirks(ought, real_data, tmp_path):
    assert ought.size["judgments"] == 2783
    assert all(len(judge) == 3 for judge in ought.judges)
    assert "12 credences" in ought.about.warnings[0]
    assert ought.judgments["forced_choice"].count() == 537
    assert ought.steps["rebuttal_known"].all()
    alone = read_study_file(tmp_path / shutil.copy(real_data("ought") / "data.json", tmp_path))
    roots = alone.steps.query("depth == 2 and step == 'root'")
    assert not roots["rebuttal_known"].any() and (roots["rebuttal"] == "").all()


def test_yaml_quotes_and_budget_are_checked():
    with pytest.raises(NeedsDecision, match="“We swam” is not in the source"):
        read(TREES_YAML.replace('["We ran for shelter"]', '["We swam"]'), "t.yaml")
    with pytest.raises(NeedsDecision, match="Depth 2, step root: 42 characters"):
        read("budget: 40\n" + TREES_YAML, "t.yaml")


texts = st.one_of(
    st.sampled_from(["=1+1", "+x", "-5", "@a", "'=b", "007", "NA", 'say "hi"', "a;b", "1e5", "a\nb"]),
    st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=8),
)


@st.composite
def studies(draw):
    trees, judges = (draw(st.lists(texts, min_size=1, max_size=3, unique=True)) for _ in range(2))
    steps = [{"tree": tree, "claim": draw(texts)} for tree in trees]
    judgments = [
        {
            "step_row": row,
            "judge": judge,
            "credence": draw(st.floats(0, 100).map(lambda c: round(c, 6))),
            "explanation": draw(texts),
        }
        for row in range(len(steps))
        for judge in judges
    ]
    rows = [{"tree": tree, "truth": draw(st.sampled_from([True, False, None]))} for tree in trees]
    return Study("s", rows, steps, judgments, {judge: draw(st.sampled_from(["person", "model"])) for judge in judges})


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".json"])
@settings(max_examples=15)
@given(study=studies())
def test_export_and_import_round_trip(suffix, study):
    assert read(study_bytes(study, suffix), f"s{suffix}").fingerprint == study.fingerprint


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".json"])
def test_ought_round_trips(ought, suffix):
    assert read(study_bytes(ought, suffix), f"o{suffix}").fingerprint == ought.fingerprint


def test_json_keeps_tags_and_plans_through_the_workspace(workspace, tmp_path):
    study = read(CLEAN)
    plan = asdict(freeze(select_cohort(study), Rule.named(), Setting()))
    study = replace(study, tags=[{"tree": "7", "reason": "odd", "note": "=why"}], plans=(plan,))
    study = replace(study, judgments=study.judgments.assign(arrived=1.0))
    (tmp_path / "in.json").write_bytes(study_bytes(study, ".json"))
    cli("import", tmp_path / "in.json")
    cli("export", "study", "--to", tmp_path / "out.json")
    assert json.loads((tmp_path / "out.json").read_text()) == json.loads((tmp_path / "in.json").read_text())
    assert load_study(workspace, "study").tags["note"].tolist() == ["=why"]


def test_text_never_becomes_a_formula():
    study = read("tree,judge,credence,explanation\n=A1,@x,60,-2+3\n")
    assert b"'=A1" in study_bytes(study, ".csv") and b"'@x" in study_bytes(study, ".csv")
    cells = next(openpyxl.load_workbook(io.BytesIO(study_bytes(study, ".xlsx"))).active.iter_rows(min_row=2))
    assert (cells[0].value, cells[0].data_type) == ("=A1", "s")


WHOLE = {
    "t.csv": templates.JUDGMENTS.encode(),
    "t.xlsx": VARIANTS["XLSX under a title"],
    "t.parquet": VARIANTS["Parquet"],
    "t.jsonl": VARIANTS["JSON Lines"].encode(),
    "t.json": study_bytes(read(templates.JUDGMENTS.encode()), ".json"),
    "t.yaml": TREES_YAML.encode(),
}


@pytest.mark.parametrize("name", WHOLE)
@settings(max_examples=40)
@given(random=st.randoms(use_true_random=True))
def test_a_damaged_file_gives_a_sound_study_or_a_clear_error(name, random):
    at = random.randrange(len(WHOLE[name]))
    damaged = WHOLE[name][:at] + random.choice([b"", b'"', b",", b"\n", b"-1", random.randbytes(2)])
    damaged += WHOLE[name][at + random.choice([0, 1, 9, 10**6]) :]
    with suppress(VoirdireError):
        study = read(damaged, name)
        assert study.judgments["credence"].between(0, 100).all()
        assert sweep(select_cohort(study)).tp.max() <= len(study.trees)
