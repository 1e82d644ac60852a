"""Claim trees in YAML, as people write them by hand."""

from collections import Counter
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from voirdire.core.documents import typed
from voirdire.core.errors import NeedsDecision, VoirdireError, as_damage
from voirdire.core.formats.files.limits import MOST_LEVELS, require_at_most
from voirdire.core.formats.reader import Files, Reader
from voirdire.core.studies.about import About
from voirdire.core.studies.study import Study
from voirdire.core.trees.outline import Outline
from voirdire.core.words import count

MOST_ALIASED_CHARACTERS = 20_000_000


def _text(value: Any) -> Any:
    if isinstance(value, dict):
        raise ValueError("this must be text. Put it in quotation marks if it holds a colon")
    return value


_One = TypeVar("_One")
_OneOrMore = Annotated[list[_One], BeforeValidator(lambda value: value if isinstance(value, list) else [value])]
_Text = Annotated[str, BeforeValidator(_text)]
_Credence = Annotated[float, Field(ge=0, le=100)]


class _Block(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, block: Any) -> Any:
        return {key: value for key, value in block.items() if value} if isinstance(block, dict) else block or {}


class _Root(_Block):
    quotes: _OneOrMore[_Text] = []
    rebuttal: _OneOrMore[_Text] = []
    rebuttal_explanation: _Text = ""
    expert_credence: _Credence | None = None
    subclaims: _OneOrMore["_Step"] = []
    rebutting_claims: _OneOrMore["_Step"] = []


class _Step(_Root):
    claim: _Text = ""


class _Tree(_Block):
    tree: _Text = ""
    truth: Annotated[bool | None, BeforeValidator(lambda text: None if str(text).lower() == "unknown" else text)] = None
    source: _Text = ""
    claim: _Text = ""
    expert_credence: _Credence | None = None
    depths: dict[Annotated[int, Field(ge=0, le=MOST_LEVELS)], _Root] = {}


class _File(_Block):
    trees: _OneOrMore[_Tree] = []
    budget: int = Field(About.budget, ge=0, le=1_000_000)
    origin: _Text = ""
    credit: _Text = ""


def _plain(node: yaml.Node, seen: set[int], reused: list[int]) -> Any:
    """Dicts, lists and text. YAML's own typing would turn the tree 007 into 7, and the claim "No" into False.

    `seen` holds the nodes met so far, and `reused` the number of characters that aliases have added.
    """
    line = node.start_mark.line + 1
    if id(node) in seen:
        if not isinstance(node, yaml.ScalarNode):
            raise ValueError(f"only text can be reused through an alias, unlike line {line}")
        reused[0] += len(node.value)
        require_at_most("The text that aliases repeat", reused[0], MOST_ALIASED_CHARACTERS, "characters")
    seen.add(id(node))
    if isinstance(node, yaml.ScalarNode):
        return "" if node.tag.endswith(":null") else node.value.strip()
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item, seen, reused) for item in node.value]
    fields = {str(_plain(key, seen, reused)).lower(): _plain(value, seen, reused) for key, value in node.value}
    if len(fields) < len(node.value):
        raise ValueError(f"the block that starts on line {line} has a key twice")
    return fields


def _outline(tree: _Tree, place: str) -> Outline:
    shared = tree.model_dump(include={"claim", "expert_credence"})
    roots = {depth: shared | root.model_dump(exclude_unset=True) for depth, root in tree.depths.items()}
    outline = typed(Outline, dict(tree) | {"depths": roots})
    if any(label.count(".") + 2 > MOST_LEVELS for root in outline.depths.values() for label, _, _ in root.walk()):
        raise VoirdireError(f"{place} is more than {MOST_LEVELS} levels deep, which is the limit.")
    if faults := outline.faults():
        raise VoirdireError(f"{place}: {' '.join(faults)}")
    return outline


def _read(files: Files) -> Study:
    source, options = files.only, files.options
    try:
        with as_damage(f"{source.name} cannot be read"):
            root = yaml.compose(source.text, yaml.SafeLoader)
            file = _File.model_validate(root and _plain(root, set(), [0]))
    except (yaml.YAMLError, RecursionError) as error:
        raise VoirdireError(f"{source.name} is not valid YAML: {' '.join(str(error).split())}") from error
    outlines = [_outline(one, f"In {source.name}, tree “{one.tree or n}”") for n, one in enumerate(file.trees, 1)]
    names = [outline.tree for outline in outlines]
    if not names:
        raise VoirdireError(f"{source.name} lists no trees under “trees:”.")
    if len(set(names)) < len(names):
        raise VoirdireError(f"{source.name} has two trees called “{Counter(names).most_common(1)[0][0]}”.")
    problems = [f"Tree “{one.tree}”. {problem}" for one in outlines for problem in one.problems(file.budget)]
    # Part of a word, or a long skip, is not verified, but only warns.
    if "bad_quotes" not in options.decisions and any(one.problems(file.budget, loosely=True) for one in outlines):
        raise NeedsDecision(
            f"{source.name} has {count(len(problems), 'problem')}. {' '.join(problems[:5])}", "bad_quotes"
        )
    trees = [{"tree": outline.tree, "truth": outline.truth, "source": outline.source} for outline in outlines]
    steps = [row for outline in outlines for row in outline.step_rows()]
    about = About(origin=file.origin, credit=file.credit, budget=file.budget, warnings=source.warnings + problems)
    return Study(files.name or source.stem, trees, steps, [], {}, about)


READER = Reader("yaml", "Claim trees in YAML", lambda files: files.first.kind == "yaml", _read)
