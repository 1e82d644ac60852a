"""Flat studies of every kind that the pages and commands must take. No name or text in them speaks of trees."""

import random
from dataclasses import replace

import pandas as pd

from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.reading import read_study

_PEOPLE = ("Ann", "Bo", "Cy")


def _study(name, answers, truths, scale=None, criteria=("",), groups=0):
    """Forty items. Each judge gives the right one of `answers` four times in five; `truths` names those in a file."""
    draw, rows = random.Random(0), []
    for criterion in criteria:
        for item in range(40):
            right = draw.randrange(len(answers))
            known = {"item": f"i{item}", "claim": f"Statement {item}.", "topic": "ab"[item % 2]}
            known |= {"truth": truths[right] if item < 32 else ""} if truths else {}
            known |= {"criterion": criterion} if criterion else {}
            known |= {"group": f"g{item % groups}"} if groups else {}
            for judge in _PEOPLE:
                answer = answers[right] if draw.random() < 0.8 else draw.choice(answers)
                rows.append({**known, "judge": judge, "credence" if scale else "choice": answer})
    return replace(read_study(pd.DataFrame(rows), options=ImportOptions(scale=scale)), name=name)


def flat_study(name):
    if name == "unjudged":
        return replace(flat_study("credences"), name=name, judgments=[], judges={})
    recipes = {
        "credences": {"answers": (20, 80), "truths": ("false", "true"), "scale": "0:100"},
        "grouped": {"answers": (20, 80), "truths": ("false", "true"), "scale": "0:100", "groups": 10},
        "criteria": {"answers": (20, 80), "truths": ("false", "true"), "scale": "0:100", "criteria": ("clear", "kind")},
        "rated-claims": {"answers": (1, 5), "truths": ("false", "true"), "scale": "1:5"},
        "ratings": {"answers": (1, 2, 3, 4, 5), "truths": (1, 2, 3, 4, 5), "scale": "1:5"},
        "unchecked": {"answers": (1, 2, 3, 4, 5), "truths": None, "scale": "1:5", "criteria": ("clear", "kind")},
        "categories": {"answers": ("A", "B", "tie"), "truths": ("A", "B", "tie")},
    }
    return _study(name, **recipes[name])
