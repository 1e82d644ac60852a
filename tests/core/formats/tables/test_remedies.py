"""Every way on that a stop names is followed, on the command line, and leads to a study."""

import re

import numpy as np
import pandas as pd
import pytest
from helpers import cli, cli_error

LONG = "item,judge,score\na,x,80\nb,x,20\na,y,70\nb,y,30\n"
WIDE = "item,ann,bo,{}\na,90,80,{}\nb,85,71,{}\nc,20,34,{}\nd,10,24,{}\n"


def open_answers(worded, layout):
    random = np.random.default_rng(0)
    truth = random.integers(4000, size=(150, 1))
    said = np.where(random.random((150, 3)) < 0.8, truth, random.integers(4000, size=(150, 3)))
    frame = pd.DataFrame(np.c_[truth, said], columns=["truth", "m1", "m2", "m3"]).map((worded + "{}").format)
    frame = frame.reset_index(names="item")
    return (frame.melt(["item", "truth"], var_name="judge", value_name="answer") if layout == "long" else frame).to_csv(
        index=False
    )


# A file, and each flag that its stop names: the values to follow, where the message does not list them.
STOPS = {
    "small numbers": (re.sub(r"(\d)0", r"\1", LONG), {"--scale": ["0:10"], "--measure": ["choice"]}),
    "a missing-value code": (
        "item,judge,score\na,x,1\nb,x,5\nc,x,99\nd,x,2\n",
        {"--missing": ["99 --scale 1:5"], "--scale": ["0:100"]},
    ),
    "one judge on 0 to 1": (WIDE.format("m", 0.9, 0.8, 0.1, 0.2), {"--judge-scale": ["m=0:1"], "--scale": ["0:100"]}),
    "out of range": (LONG + "c,x,140\n", {"--bad-credences": None}),
    "twice": (LONG + "a,x,60\n", {"--duplicates": None}),
    "two truths": ("item,truth,judge,score\na,1,x,80\na,0,y,70\n", {"--conflicts": None}),
    "1 and 1.0": ("item,judge,score\n1,x,90\n1.0,y,80\n", {"--look-alikes": None}),
    "no parent": ("item,step,parent,judge,score\na,1,,x,80\na,2,9,x,20\n", {"--missing-parents": None}),
    "label": ("item,judge,label,confidence\na,x,true,90\nb,x,false,80\n", {"--label-column": None}),
    "raters or items": ("Name,Q1,Q2\nAl,80,20\nBo,70,30\n", {"--layout": None}),
    "one column": ("item,claim,m\na,It rains.,80\nb,It snows.,20\n", {"--layout": None}),
    "a mean": (WIDE.format("panel", 85, 78, 27, 17), {"--judge-column": ["ann --judge-column bo"]}),
    "0 and 1": (WIDE.format("ok", 1, 1, 0, 0), {"--map": ["truth=ok"], "--judge-column": ["ann --judge-column bo"]}),
    "unknown headers": ("film,who,belief\na,x,60\n", {"--map": ["tree=film --map judge=who --map credence=belief"]}),
    "a word off the scale": (
        "item,judge,rating\na,x,Agree\nb,x,Disagree\nc,x,Neutral\nd,x,Meh\n",
        {"--levels": ["Disagree,Meh,Neutral,Agree"], "--missing": ["Meh"], "--measure": ["choice"]},
    ),
    "sums": (open_answers("", "long"), {"--scale": ["0:4000 --map truth="], "--measure": ["choice"]}),
    "free text": (open_answers("about ", "long"), {"--map": ["choice=answer"]}),
    "free text, wide": (open_answers("about ", "wide"), {"--measure": ["choice"]}),
}


@pytest.mark.parametrize("name", STOPS)
def test_each_remedy_works(name, tmp_path):
    text, remedies = STOPS[name]
    (file := tmp_path / "s.csv").write_text(text)
    offered = dict(re.findall(r"(--[a-z-]+) ([^\s)]+?)(?:[\s)]|\.$)", cli_error("import", file).split("To go on")[1]))
    assert list(offered) == list(remedies)
    for flag, values in remedies.items():
        for value in values or offered[flag].split("|"):
            assert cli("import", file, flag, *value.split(), "--name", f"{flag[2:]} {value}", "--json")["trees"]
