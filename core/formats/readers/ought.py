"""Ought's data.json, and the depth-2 root rebuttals that only data-readable.md has."""

import re
from dataclasses import replace
from typing import Any

from voirdire.core.errors import as_damage
from voirdire.core.formats.reader import Files, Reader
from voirdire.core.studies.about import About
from voirdire.core.studies.step_view import split_quotes
from voirdire.core.studies.study import Study
from voirdire.core.words import count, listing

READABLE_FILE = "data-readable.md"
AUTHORS = "Saunders et al. (2020)"
CREDIT = f"Claim trees and human judgments by {AUTHORS}, Ought: “Evaluating Arguments One Step at a Time”."

# The post's Tables 4 and 5, which speak of depth 2 at percentile 25, threshold 50.
_AUTHORS_REASONS = {
    "missing evidence overlooked": "jawbreaker-1999 salaam-bombay-1988 the-east-2013 abandon-2002 cyborg-1989 "
    "do-not-resist-2016 to-live-1994 footloose-1984",
    "step too complex": "salaam-bombay-1988 the-east-2013 abandon-2002 cyborg-1989 do-not-resist-2016 to-live-1994 "
    "footloose-1984 serial-1980",
    "ambiguous or figurative evidence": "abandon-2002 cyborg-1989 serial-1980",
    "root claim may not be false": "salaam-bombay-1988 abandon-2002 cyborg-1989",
    "weak rebuttals": "abandon-2002 serial-1980",
    "indirect evidence": "salomes-last-dance-1988 little-women-2018 the-end-of-the-tour-2015 femme-fatale-2002 "
    "oasis-supersonic-2016 i-dont-feel-at-home-in-this-world-anymore-2017",
    "root claim's truth is unclear": "things-to-do-in-denver-when-youre-dead-1996 femme-fatale-2002 "
    "oasis-supersonic-2016 the-arrangement-1969 i-dont-feel-at-home-in-this-world-anymore-2017",
    "tree gave too little evidence": "the-plagiarists-2019 ten-thousand-saints-2015 "
    "i-dont-feel-at-home-in-this-world-anymore-2017",
    "claim poorly defined": "the-end-of-the-tour-2015 femme-fatale-2002 oasis-supersonic-2016",
    "subclaims too specific": "salomes-last-dance-1988 that-guy-dick-miller-2015 the-end-of-the-tour-2015",
}
_CONTAMINATIONS = ("intraexperimentContamination", "extraexperimentContamination")


def _recognises(files: Files) -> bool:
    return any(
        source.mentions("claimTree") and any("claimTree" in r for r in source.records) for source in files.sources
    )


def _read(files: Files) -> Study:
    others = [source for source in files.sources if source.name != READABLE_FILE]
    readable = next((source.text for source in files.sources if source.name == READABLE_FILE), None)
    return _study(replace(files, sources=others).only.records, readable, files.name or "ought")


def _study(document: list[Any], readable: str | None, name: str) -> Study:
    root_rebuttals = _root_rebuttals(readable or "")
    trees: dict[str, dict[str, Any]] = {}
    steps: list[dict[str, Any]] = []
    judgments: list[dict[str, Any]] = []
    for number, entry in enumerate(document, 1):
        with as_damage(f"Tree {number} of the Ought file cannot be read"):
            tree = _slug(entry["reviewUrl"])
            if tree in trees:
                raise ValueError(f"“{tree}” occurs twice")
            root = entry["claimTree"]
            trees[tree] = {"tree": tree, "truth": _credence(root["generatorCredence"]) > 50, "link": entry["reviewUrl"]}
            for step, reviews in _steps(root, root_rebuttals.get(tree)):
                judgments += [{"step_row": len(steps), **_judgment(review)} for review in reviews]
                steps.append({"tree": tree, **step})

    # The file names judges by account id, which is not ours to show.
    aliases = {account: f"J{n:02}" for n, account in enumerate(sorted({row["judge"] for row in judgments}), 1)}
    for judgment in judgments:
        judgment["judge"] = aliases[judgment["judge"]]
    tags = [
        {"tree": tree, "depth": 2, "reason": reason, "author": AUTHORS}
        for reason, tagged in _AUTHORS_REASONS.items()
        for tree in tagged.split()
        if tree in trees
    ]
    about = About("ought-arguments-2020-01", "ought", CREDIT, min_judgments=4, warnings=_warnings(steps, judgments))
    judges = dict.fromkeys(aliases.values(), "person")
    return Study(name, list(trees.values()), steps, judgments, judges, about, tags=tags)


def _slug(url: str) -> str:
    return url.strip().rstrip("/").rsplit("/", 1)[-1]


def _root_rebuttals(readable: str) -> dict[str, str]:
    rebuttals = {}
    for url, section in re.findall(r"^## \d+\. (\S+)(.*?)(?=^### Subclaim|^## |\Z)", readable, re.M | re.S):
        if found := re.search(r"^Rebuttal:(.*)$", section, re.M):
            rebuttals[_slug(url)] = found[1]
    return rebuttals


def _quoted(text: str | None) -> str:
    """An empty pair of backticks, or a lone one, is the file's way to say "none"."""
    return text.strip() if text and split_quotes(text) else ""


def _steps(root: dict[str, Any], root_rebuttal: str | None) -> list[tuple[dict[str, Any], list[Any]]]:
    common = {
        "claim": root["claimString"].strip(),
        "expert_credence": _credence(root["generatorCredence"]),
        "expert_note": root.get("generatorCredenceExplanation"),
    }
    direct = root["directEvidence"]
    quoted = {"evidence": _quoted(direct["directEvidence"]), "rebuttal": _quoted(direct["rebuttal"]["rebuttalString"])}
    argued = {"rebuttal": _quoted(root_rebuttal), "rebuttal_known": root_rebuttal is not None}
    steps = [
        ({**common, "depth": 0}, root["baseline0"]),
        ({**common, "depth": 1, **quoted}, root["baseline1"]),
        ({**common, "depth": 2, **argued}, root["contractorJudgeReviews"]),
    ]
    for number, subclaim in enumerate(root["supportingTrees"], 1):
        step = {
            "depth": 2,
            "step": str(number),
            "parent": "root",
            "claim": subclaim["claimString"].strip(),
            "evidence": _quoted(" ".join(subclaim["supportingQuotes"])),
            "rebuttal": _quoted(subclaim["rebuttal"]),
            "expert_credence": _credence(subclaim["generatorCredence"]),
        }
        steps.append((step, subclaim["contractorJudgeReviews"]))
    return steps


def _credence(value: Any) -> float:
    credence = float(value)
    if not 0 <= credence <= 100:
        raise ValueError(f"the credence {value!r} is outside 0 to 100")
    return credence


def _judgment(review: dict[str, Any]) -> dict[str, Any]:
    rating = review["credence"]
    notes = [(rating.get(f"{kind}Explanation") or "").strip() for kind in _CONTAMINATIONS]
    return {
        "judge": str(review["userId"]),
        "credence": _credence(rating["value"]),
        "explanation": (rating.get("explanation") or "").strip(),
        "contaminated": any(rating.get(f"{kind}YesNo") is True for kind in _CONTAMINATIONS),
        "contamination_note": " ".join(filter(None, notes)),
        "forced_choice": {"true": True, "false": False}.get(str(rating.get("binaryChoice")).lower()),
    }


def _warnings(steps: list[dict[str, Any]], judgments: list[dict[str, Any]]) -> list[str]:
    warnings = []
    if fractions := [row["judge"] for row in judgments if 0 < row["credence"] < 1]:
        warnings.append(
            f"{count(len(fractions), 'credence')} from {listing(sorted(set(fractions)))} lie between 0 and 1. "
            "They may have been meant as fractions; they are kept as written."
        )
    if unknown := sum(not step.get("rebuttal_known", True) for step in steps):
        warnings.append(
            f"The depth-2 root rebuttal of {count(unknown, 'tree')} is unknown. It is only in {READABLE_FILE}: "
            "put that file beside data.json to have it."
        )
    return warnings


READER = Reader("ought", "Ought's data.json", _recognises, _read, companions=READABLE_FILE)
