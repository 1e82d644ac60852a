"""A tree as its author writes it: nested claims with their quotes, in one version for each depth."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from voirdire.core.frames import records
from voirdire.core.studies.quotes import locate
from voirdire.core.studies.step_view import join_quotes, split_quotes
from voirdire.core.studies.study import Study
from voirdire.core.words import shorten


@dataclass
class Node:
    """One step. `id` is empty until the step has been stored."""

    claim: str = ""
    quotes: list[str] = field(default_factory=list)
    rebuttal: list[str] = field(default_factory=list)
    rebuttal_explanation: str = ""
    expert_credence: float | None = None
    subclaims: list[Node] = field(default_factory=list)
    rebutting_claims: list[Node] = field(default_factory=list)
    id: str = ""

    @property
    def characters(self) -> int:
        """What a judge reads besides the claim. Subclaims count, so a deeper tree gets no more context."""
        shown = [*self.quotes, *self.rebuttal, self.rebuttal_explanation, *(node.claim for node in self.subclaims)]
        return sum(map(len, shown))

    @property
    def height(self) -> int:
        return max((1 + max(1, node.height) for node in self.subclaims), default=int(bool(self.quotes)))

    @property
    def is_bare(self) -> bool:
        """Whether the step shows its claim and nothing else."""
        return not any((self.quotes, self.rebuttal, self.rebuttal_explanation, self.subclaims, self.rebutting_claims))

    def walk(self, label: str = "root", parent: Node | None = None) -> Iterator[tuple[str, Node, Node | None]]:
        """Each step with its label (1, 1.2, r1 for a rebutting claim) and its parent, from `label` and `parent` on."""
        yield label, self, parent
        prefix = f"{label}." if parent else ""
        for mark, children in (("", self.subclaims), ("r", self.rebutting_claims)):
            for number, child in enumerate(children, 1):
                yield from child.walk(f"{prefix}{mark}{number}", self)


@dataclass
class Outline:
    tree: str
    truth: bool | str | None = None  # words are a rating or a category
    source: str = ""
    depths: dict[int, Node] = field(default_factory=dict)

    def without_untouched_versions(self) -> Outline:
        """Less each new version that promises evidence and has none. A tree with only such versions keeps one."""
        kept = {depth: root for depth, root in self.depths.items() if depth == 0 or root.id or not root.is_bare}
        return replace(self, depths=kept or dict(sorted(self.depths.items())[:1]))

    def faults(self, stored: Outline | None = None) -> list[str]:
        """What makes the tree impossible to store. A step that has no claim in `stored` may stay without one."""
        versions = stored.depths.items() if stored else ()
        wordless = {(depth, node.id) for depth, root in versions for _, node, _ in root.walk() if not node.claim}
        found = [] if self.tree.strip() else ["The tree needs a name."]
        found += [] if self.depths else ["The tree needs at least one depth."]
        for depth, root in self.depths.items():
            found += [
                f"Depth {depth}, step {label} has no claim."
                for label, node, _ in root.walk()
                if not node.claim and (depth, node.id) not in wordless
            ]
            if root.height > depth:
                found.append(f"Depth {depth} holds evidence {root.height} levels deep. Move it to depth {root.height}.")
        return found

    def problems(self, budget: int, *, loosely: bool = False) -> list[str]:
        """What makes the tree unfair: quotes that are not in the source, even `loosely`, and steps over `budget`."""
        found = []
        for depth, root in self.depths.items():
            for label, node, _ in root.walk():
                own = step_problems(node, self.source, budget, loosely=loosely)
                found += [f"Depth {depth}, step {label}: {text}" for text in own]
        return found

    def step_rows(self) -> list[dict[str, Any]]:
        rows = []
        for depth, root in sorted(self.depths.items()):
            walked = list(root.walk())
            taken, ids = {node.id for _, node, _ in walked}, {}
            for label, node, parent in walked:
                while not node.id and label in taken:
                    label += "+"
                ids[id(node)] = node.id or label
                taken.add(label)
                rows.append(
                    {
                        "tree": self.tree,
                        "depth": depth,
                        "step": ids[id(node)],
                        "parent": ids[id(parent)] if parent else "",
                        "rebuts": parent is not None and any(node is other for other in parent.rebutting_claims),
                        "claim": node.claim,
                        "evidence": join_quotes(quote.replace("`", "'") for quote in node.quotes),
                        "rebuttal": join_quotes(quote.replace("`", "'") for quote in node.rebuttal),
                        "rebuttal_explanation": node.rebuttal_explanation,
                        "expert_credence": node.expert_credence,
                    }
                )
        return rows


def step_problems(node: Node, source: str, budget: int, *, loosely: bool = False) -> list[str]:
    """The quotes of `node` that are not in any `source`, even `loosely`, and any excess over `budget` characters."""
    absent = [
        quote for quote in (*node.quotes, *node.rebuttal) if source and not locate(quote, source, loosely=loosely)
    ]
    found = [f"“{shorten(quote, 60)}” is not in the source text." for quote in absent]
    if node.characters > budget:
        found.append(f"{node.characters} characters of evidence and rebuttal exceed the budget of {budget}.")
    return found


def outline_of(study: Study, tree: str) -> Outline | None:
    """`tree` of `study`; None where a version of it has no single root, as a chain or an imported one may not."""
    [about] = records(study.trees[study.trees["tree"] == tree])
    steps = records(study.steps[study.steps["tree"] == tree])
    outline = Outline(tree, about["category"] or about["truth"], about["source"])
    nodes = {
        (step["depth"], step["step"]): Node(
            claim=step["claim"],
            quotes=list(split_quotes(step["evidence"])),
            rebuttal=list(split_quotes(step["rebuttal"])),
            rebuttal_explanation=step["rebuttal_explanation"],
            expert_credence=step["expert_credence"],
            id=step["step"],
        )
        for step in steps
    }
    for step in steps:
        node = nodes[step["depth"], step["step"]]
        if step["parent"]:
            parent = nodes[step["depth"], step["parent"]]
            (parent.rebutting_claims if step["rebuts"] else parent.subclaims).append(node)
        elif outline.depths.setdefault(step["depth"], node) is not node:
            return None
    return outline
