"""Claim trees in YAML, as people write them by hand."""

from collections import Counter
from collections.abc import Collection
from typing import Any

import yaml

from voirdire.core.errors import NeedsDecision, VoirdireError
from voirdire.core.formats.files.source import MOST_LEVELS, require_at_most
from voirdire.core.formats.reader import Files, Reader
from voirdire.core.studies.about import About
from voirdire.core.studies.study import Study
from voirdire.core.trees.outline import Node, Outline
from voirdire.core.words import count, listing

MOST_ALIASED_CHARACTERS = 20_000_000
_STEP_FIELDS = ("quotes", "rebuttal", "rebuttal_explanation", "expert_credence", "subclaims", "rebutting_claims")
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False, "": None, "unknown": None}


def _plain(node: yaml.Node, seen: set[int], reused: list[int]) -> Any:
    """Dicts, lists and text. YAML's own typing would turn the tree 007 into 7, and the claim "No" into False.

    `seen` holds the nodes met so far, and `reused` the number of characters that aliases have added.
    """
    line = node.start_mark.line + 1
    if id(node) in seen:
        if not isinstance(node, yaml.ScalarNode):
            raise VoirdireError(f"line {line}: only text can be reused through an alias.")
        reused[0] += len(node.value)
        require_at_most("the text that aliases repeat", reused[0], MOST_ALIASED_CHARACTERS, "characters")
    seen.add(id(node))
    if isinstance(node, yaml.ScalarNode):
        return "" if node.tag.endswith(":null") else node.value.strip()
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item, seen, reused) for item in node.value]
    fields = {str(_plain(key, seen, reused)).lower(): _plain(value, seen, reused) for key, value in node.value}
    if len(fields) < len(node.value):
        raise VoirdireError(f"the block that starts on line {line} has a key twice.")
    return fields


def _fields(value: Any, allowed: Collection[str] | None, where: str) -> dict[str, Any]:
    if not isinstance(value or {}, dict):
        raise VoirdireError(f"{where} must be a block of named fields.")
    if allowed and (unknown := [key for key in value if key not in allowed]):
        raise VoirdireError(f"{where} has the unknown field “{unknown[0]}”. Its fields: {listing(allowed)}.")
    return dict(value or {})


def _text(value: Any, where: str) -> str:
    if not isinstance(value, str):
        raise VoirdireError(f"{where} must be text. Put it in quotation marks if it holds a colon.")
    return value


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _number(value: Any, where: str, highest: int, *, whole: bool = True) -> float:
    try:
        if 0 <= (number := float(_text(value, where))) <= highest and (number.is_integer() or not whole):
            return number
    except ValueError:
        pass
    raise VoirdireError(f"{where} must be a number from 0 to {highest:,}, not “{value}”.")


def _node(value: Any, where: str, claim: str | None = None, level: int = 1) -> Node:
    if level > MOST_LEVELS:
        raise VoirdireError(f"{where} is more than {MOST_LEVELS} levels deep, which is the limit.")
    fields = _fields(value, _STEP_FIELDS if claim is not None else ("claim", *_STEP_FIELDS), where)
    expert = fields.get("expert_credence")
    return Node(
        claim=_text(fields.get("claim", claim or ""), f"{where}: the claim"),
        quotes=[_text(quote, f"{where}: a quote") for quote in _items(fields.get("quotes"))],
        rebuttal=[_text(quote, f"{where}: a rebuttal") for quote in _items(fields.get("rebuttal"))],
        rebuttal_explanation=_text(fields.get("rebuttal_explanation", ""), f"{where}: rebuttal_explanation"),
        expert_credence=_number(expert, f"{where}: expert_credence", 100, whole=False) if expert else None,
        subclaims=[_node(child, where, level=level + 1) for child in _items(fields.get("subclaims"))],
        rebutting_claims=[_node(child, where, level=level + 1) for child in _items(fields.get("rebutting_claims"))],
    )


def _outline(value: Any, number: int) -> Outline:
    fields = _fields(value, ("tree", "truth", "source", "claim", "expert_credence", "depths"), f"tree {number}")
    name = _text(fields.get("tree", ""), f"the name of tree {number}")
    where = f"tree “{name or number}”"
    if (truth := _text(fields.get("truth", ""), f"{where}: truth").lower()) not in _TRUTHS:
        raise VoirdireError(f"{where}: the truth must be true, false or unknown, not “{truth}”.")
    claim, depths = _text(fields.get("claim", ""), f"{where}: the claim"), {}
    for depth, root in _fields(fields.get("depths", ""), None, f"{where}: depths").items():
        root = {"expert_credence": fields.get("expert_credence", ""), **_fields(root, None, f"{where}, depth {depth}")}
        depths[int(_number(depth, f"{where}: a depth", MOST_LEVELS))] = _node(root, f"{where}, depth {depth}", claim)
    outline = Outline(name, _TRUTHS[truth], _text(fields.get("source", ""), f"{where}: the source"), depths)
    if faults := outline.faults():
        raise VoirdireError(f"{where}: {' '.join(faults)}")
    return outline


def _read(files: Files) -> Study:
    source, options = files.only, files.options
    text = source.text
    try:
        root = yaml.compose(text, yaml.SafeLoader)
        document = _fields(root and _plain(root, set(), [0]), ("trees", "budget", "origin", "credit"), "the file")
        outlines = [_outline(tree, number) for number, tree in enumerate(_items(document.get("trees")), 1)]
        budget = int(_number(document.get("budget", str(About.budget)), "the budget", 1_000_000))
        origin, credit = (_text(document.get(key, ""), f"the {key}") for key in ("origin", "credit"))
    except (yaml.YAMLError, RecursionError) as error:
        raise VoirdireError(f"{source.name} is not valid YAML: {' '.join(str(error).split())}") from error
    except VoirdireError as error:
        raise VoirdireError(f"In {source.name}, {error}") from error
    names = [outline.tree for outline in outlines]
    if not names:
        raise VoirdireError(f"{source.name} lists no trees under “trees:”.")
    if len(set(names)) < len(names):
        raise VoirdireError(f"{source.name} has two trees called “{Counter(names).most_common(1)[0][0]}”.")
    problems = [f"Tree “{outline.tree}”. {problem}" for outline in outlines for problem in outline.problems(budget)]
    if problems and "bad_quotes" not in options.decisions:
        raise NeedsDecision(
            f"{source.name} has {count(len(problems), 'problem')}. {' '.join(problems[:5])}", "bad_quotes"
        )
    trees = [{"tree": outline.tree, "truth": outline.truth, "source": outline.source} for outline in outlines]
    steps = [row for outline in outlines for row in outline.step_rows()]
    return Study(
        files.name or source.stem,
        trees,
        steps,
        [],
        {},
        About(origin=origin, credit=credit, budget=budget, warnings=source.warnings + problems),
    )


READER = Reader("yaml", "Claim trees in YAML", lambda files: files.first.kind == "yaml", _read)
