"""Claim trees that one model argues and another rebuts. Each has half of a step's budget, and one chance of repair."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict

from voirdire.core.errors import VoirdireError
from voirdire.core.store.studies import load_study, save_study, study_versions, update_study
from voirdire.core.store.workspace import Workspace, check_name
from voirdire.core.studies.quotes import locate
from voirdire.core.studies.study import Study
from voirdire.core.trees.drafted import Brief, Drafted, require_room, with_drafted
from voirdire.core.trees.editing import empty_study
from voirdire.core.trees.outline import Node, Outline
from voirdire.core.words import count, listing, shorten
from voirdire.models.draft_prompts import arguer_prompt, rebutter_prompt, repair_prompt
from voirdire.models.estimates import NOT_WRITTEN
from voirdire.models.members import ModelPool
from voirdire.models.messages import Prompt

DEEPEST, LEAST_BUDGET = 3, 100
REBUTTALS = {"quotes": "Quotes alone", "explained": "Quotes with an explanation", "both": "Both, to compare"}


@dataclass(frozen=True)
class Drafting:
    """Trees for the `briefs`, in the `study` of this name, which need not exist.

    Attributes:
        rebutter: None is the arguer's `model`.
        rebuttals: With "both", each tree has a twin at the greatest depth: the same argument, rebutted with
            explanations.
        budget: None is the study's.
    """

    study: str
    briefs: tuple[Brief, ...]
    model: str
    rebutter: str | None = None
    depths: tuple[int, ...] = (2,)
    rebuttals: Literal["quotes", "explained", "both"] = "quotes"
    budget: int | None = None


class Written(TypedDict):
    """`failures` gives the cause for each version of a tree that was left out, and `failed` counts them."""

    name: str
    study: str
    trees: int
    steps: int
    quotes_dropped: int
    failed: int
    failures: dict[str, str]
    names: list[str]
    warnings: list[str]


# What one side offers for a step: its label, its quotes, and its words that are no quotes.
_Offer = tuple[str, list[str], int]


@dataclass
class _Version:
    """One depth of one tree, while it is being written."""

    brief: Brief
    tree: str
    depth: int
    explained: bool
    root: Node = field(default_factory=Node)
    failure: str = ""
    dropped: int = 0

    def take_argument(self, written: Mapping[str, Any]) -> list[_Offer]:
        self.root = _node({**written, "claim": self.brief.claim})
        return [(label, n.quotes, sum(len(one.claim) for one in n.subclaims)) for label, n, _ in self.root.walk()]

    def take_rebuttals(self, written: Mapping[str, Any]) -> list[_Offer]:
        for label, node, _ in self.root.walk():
            node.rebuttal = list(dict.fromkeys(filter(None, written[label]["quotes"])))
            node.rebuttal_explanation = written[label].get("explanation", "")
        return [(label, node.rebuttal, len(node.rebuttal_explanation)) for label, node, _ in self.root.walk()]


def _node(written: Mapping[str, Any]) -> Node:
    quotes = list(dict.fromkeys(filter(None, written.get("quotes", ()))))
    return Node(written["claim"], quotes, subclaims=list(map(_node, written.get("subclaims", ()))))


def _faults(offers: Sequence[_Offer], source: str, room: int) -> Iterator[str]:
    for label, quotes, words in offers:
        yield from (
            f"In step {label}, this is not in the text: {quote}" for quote in quotes if not locate(quote, source)
        )
        if (size := words + sum(map(len, quotes))) > room:
            yield f"Step {label} has {size} characters, and may have {room}."


def _enforce(version: _Version, offers: Sequence[_Offer], room: int) -> None:
    """Drop each quote that is invented or does not fit. Words of a model's own cannot be dropped, and so can fail."""
    for label, quotes, words in offers:
        left, kept = room - words, []
        if left < 0:
            version.failure = f"step {label} has {words} characters of its own words, and may have {room}"
        for quote in quotes:
            if len(quote) <= left and locate(quote, version.brief.source):
                left -= len(quote)
                kept.append(quote)
        version.dropped += len(quotes) - len(kept)
        quotes[:] = kept


def _write(
    pool: ModelPool,
    model: str,
    role: str,
    asked: Sequence[tuple[_Version, Prompt]],
    take: Callable[[_Version, Mapping[str, Any]], list[_Offer]],
    room: int,
) -> None:
    """Have the `model` in this `role` write for each version that is `asked` for, and `take` what it writes."""
    asker, offers, repairs = pool.writer(pool.member(model)), {}, []
    replies = asker.ask([prompt for _, prompt in asked], f"The {role} writes")
    for (version, prompt), reply in zip(asked, replies, strict=True):
        if reply.failure:
            cause = f"the text does not fit the {role}, and was not cut" if reply.too_long else f"the {role} failed"
            version.failure = reply.failure if reply.failure == NOT_WRITTEN else f"{cause}: {reply.failure}"
            continue
        offers[id(version)] = take(version, json.loads(reply.explanation))
        if faults := list(_faults(offers[id(version)], version.brief.source, room)):
            repairs.append((version, repair_prompt(prompt, reply.explanation, faults)))
    for (version, _), reply in zip(repairs, asker.ask([p for _, p in repairs], f"The {role} repairs"), strict=True):
        if not reply.failure:
            offers[id(version)] = take(version, json.loads(reply.explanation))
    for version, _ in asked:
        _enforce(version, offers.get(id(version), ()), room)


def _versions(wanted: Drafting) -> list[_Version]:
    depths = sorted(set(wanted.depths))
    if not depths or depths[0] < 0 or not 0 < depths[-1] <= DEEPEST:
        raise VoirdireError(f"A tree is drafted at depth 1 to {DEEPEST}. Depth 0, the claim alone, can go with those.")
    versions = []
    for brief in wanted.briefs:
        if not all(map(str.strip, (brief.tree, brief.source, brief.claim))):
            raise VoirdireError("A draft needs the tree's name, its root claim and a source text.")
        versions += [_Version(brief, brief.tree, depth, wanted.rebuttals == "explained") for depth in depths]
        versions += [_Version(brief, f"{brief.tree} (explained)", depths[-1], True)] * (wanted.rebuttals == "both")
    return versions


def _study(workspace: Workspace, name: str) -> Study:
    name = check_name(name)
    return load_study(workspace, name, words=False) if name in study_versions(workspace) else empty_study(name)


def write_versions(pool: ModelPool, wanted: Drafting) -> tuple[list[_Version], int]:
    """Every version that is `wanted`, as the models of the `pool` write it, and a step's budget. Nothing is stored."""
    study, versions = _study(pool.workspace, wanted.study), _versions(wanted)
    require_room(study, list({(version.brief.tree, version.tree): version.tree for version in versions}.values()))
    if (budget := wanted.budget or study.about.budget) < LEAST_BUDGET:
        raise VoirdireError(f"A model needs a budget of at least {LEAST_BUDGET} characters a step, and not {budget}.")
    for version in versions:
        version.root = Node(version.brief.claim)
    room, argued = budget // 2, [version for version in versions if version.depth]
    asked = [(version, arguer_prompt(version.brief, version.depth, room)) for version in argued]
    _write(pool, wanted.model, "arguer", asked, _Version.take_argument, room)
    # A rehearsal has no argument yet, and counts a rebuttal of the bare claim.
    standing = [version for version in argued if version.failure in ("", NOT_WRITTEN)]
    asked = [(one, rebutter_prompt(one.brief, one.root, room, one.explained)) for one in standing]
    _write(pool, wanted.rebutter or wanted.model, "rebutter", asked, _Version.take_rebuttals, room)
    return versions, budget


def _drafts(wanted: Drafting, versions: Sequence[_Version]) -> list[Drafted]:
    writers = listing(dict.fromkeys([wanted.model, wanted.rebutter or wanted.model]))
    drafts: dict[str, Drafted] = {}
    for version in versions:
        brief, condition = version.brief, "explained rebuttals" if version.explained else "quoted rebuttals"
        outline = Outline(version.tree, brief.truth, brief.source)
        drafted = Drafted(outline, writers, brief.tree, condition * (wanted.rebuttals == "both"))
        drafts.setdefault(version.tree, drafted).outline.depths[version.depth] = version.root
    return [draft for draft in drafts.values() if max(draft.outline.depths)]


def draft_trees(pool: ModelPool, wanted: Drafting) -> Written:
    """Write the trees that are `wanted` through the `pool`, and store those that came out whole."""
    versions, budget = write_versions(pool, wanted)
    failures = {f"{one.tree}, depth {one.depth}": one.failure for one in versions if one.failure}
    causes = [f"{name}: {shorten(cause, 300).rstrip('.')}." for name, cause in failures.items()]
    causes[3:] = [f"And {len(causes) - 3:,} more."] * (len(causes) > 3)
    if not (drafts := _drafts(wanted, [version for version in versions if not version.failure])):
        raise VoirdireError(f"No tree could be drafted. {' '.join(causes)}")
    name, workspace = check_name(wanted.study), pool.workspace
    if name in study_versions(workspace):
        update_study(workspace, name, lambda study: with_drafted(study, drafts, budget))
    else:
        save_study(workspace, with_drafted(empty_study(name), drafts, budget))
    steps = [node for draft in drafts for root in draft.outline.depths.values() for _, node, _ in root.walk()]
    argued = [
        node for version in versions if version.depth and not version.failure for _, node, _ in version.root.walk()
    ]
    bare = sum(not node.quotes and not node.subclaims for node in argued)
    warnings = [f"Left out: {' '.join(causes)}"] * bool(failures)
    return Written(
        name=name,
        study=name,
        trees=len(drafts),
        steps=len(steps),
        quotes_dropped=sum(version.dropped for version in versions if not version.failure),
        failed=len(failures),
        failures=failures,
        names=[draft.outline.tree for draft in drafts],
        warnings=warnings + [f"No quote is left in support of {count(bare, 'step')}."] * bool(bare),
    )
