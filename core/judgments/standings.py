"""Systems in order of their corrected scores, with the ranks that each could hold."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from voirdire.core.arrays import Floats, Ints, known_means
from voirdire.core.errors import CannotCompute, VoirdireError
from voirdire.core.frames import records
from voirdire.core.judgments.correction import FEWEST_CHECKED, Means, Observations, corrected_means
from voirdire.core.judgments.estimation import doubt_of_sample, require_confidence
from voirdire.core.judgments.intervals import LEVEL
from voirdire.core.judgments.quantities import Quantity, quantity_of
from voirdire.core.judgments.reference import Scoring
from voirdire.core.judgments.scales.categories import category_key
from voirdire.core.words import count, listing, plain

MOST_SYSTEMS = 200
_DRAWS = 4000
_COLUMNS = (("system_a", "system_b"), ("model_a", "model_b"), ("system",), ("model",))
_WORTH = {r"first|left|(.*[ _])?\(?[a1]\)?": 1.0, r"second|right|(.*[ _])?\(?[b2]\)?": 0.0}
_TIE = r"(tie|draw|both|equal|neither|same|0)\b.*"


def system_columns(metadata: pd.DataFrame) -> tuple[str, ...]:
    """The column of `metadata` that names each item's system, or the two of a pair; else none."""
    named = {re.sub(r"\W+", "_", name.casefold()): name for name in metadata}
    return next((tuple(named[key] for key in keys) for keys in _COLUMNS if set(keys) <= set(named)), ())


def family_of(name: str) -> str:
    """The first word of a model's `name`, without its maker or its version: "gpt" of "openai/GPT-4" and "ChatGPT"."""
    word = re.split(r"[\W_]+", re.split(r"[/:](?=\D)", name.casefold())[-1].strip())[0].rstrip("0123456789")
    return re.sub(r"^chat(?=gpt)|(?<=^gpt)4o$", "", word)


def _first_sides_worth(categories: tuple[str, ...]) -> Floats:
    """What each of the `categories` gives the first system of a pair."""
    rules = {_TIE: 0.5, **_WORTH}
    found = [
        next((own for rule, own in rules.items() if re.fullmatch(rule, category_key(n))), None) for n in categories
    ]
    if unread := [f"“{name}”" for name, worth in zip(categories, found, strict=True) if worth is None]:
        raise CannotCompute(f"In a pair, the choice is A, B or tie, and {listing(unread)} is none of them.")
    return np.array(found, dtype=float)


def rank_sets(means: Means, level: float, seed: int) -> tuple[Ints, Ints]:
    """The best and the worst rank of each of the `means`, which all hold together with the chance `level`.

    Every difference is tested against the largest that chance would give among those not yet decided, in draws from
    this `seed` (Mogstad, Romano, Shaikh and Wilhelm's stepwise method).
    """
    from scipy.special import ndtri, stdtr

    covariance = (means.pulls.T @ means.pulls).toarray()
    np.fill_diagonal(covariance, means.cautious_errors**2)
    errors = np.sqrt((np.add.outer(*[covariance.diagonal()] * 2) - 2 * covariance).clip(1e-18))
    differences = np.minimum(*(np.subtract.outer(own, own) for own in (means.values, means.cautious_values)))
    # With few checks, a standard error is itself uncertain: a lead counts as the normal one that is as rare.
    leads = -ndtri(stdtr((np.minimum.outer(means.trials, means.trials) - 2).clip(1), -differences / errors))
    noise = np.random.default_rng(seed).multivariate_normal(np.zeros(len(leads)), covariance, _DRAWS, method="eigh")
    beats, compared = np.zeros(leads.shape, bool), ~np.isnan(leads) & ~np.eye(len(leads), dtype=bool)
    while (undecided := compared & ~beats).any():
        by_system = [((noise[:, [row]] - noise) / errors[row] * own).max(axis=1) for row, own in enumerate(undecided)]
        if not (found := undecided & (leads > np.quantile(np.max(by_system, axis=0), level))).any():
            break
        beats |= found
    return 1 + beats.sum(axis=0), len(beats) - beats.sum(axis=1)


@dataclass(frozen=True, eq=False)
class Standings:
    """The systems behind the items in `scoring`, scored on a `category`, a rating, or their share of wins.

    Attributes:
        checked: Use only so many of the known truths, drawn with the `seed`.
    """

    scoring: Scoring
    category: str | None = None
    confidence: float = LEVEL
    checked: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        require_confidence(self.confidence)
        if not self.columns:
            raise CannotCompute(
                f"“{self.scoring.table.name}” does not say which system made each output. Import it with a column "
                "system, or for pairs with system_a and system_b."
            )
        if self.is_of_pairs and self.category is not None:
            raise VoirdireError("Pairs are scored by their share of wins, so no category can be chosen.")
        if not 2 <= len(names := self._sides[2]) <= MOST_SYSTEMS:
            raise CannotCompute(f"A ranking needs 2 to {MOST_SYSTEMS} systems, and this has {len(names):,}.")
        if self.is_corrected and self.quantity.blind_spot:
            raise CannotCompute(self.quantity.blind_spot)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return system_columns(self.scoring.table.metadata)

    @property
    def is_of_pairs(self) -> bool:
        return len(self.columns) == 2

    def _quantity(self, scoring: Scoring) -> Quantity:
        worths = _first_sides_worth(scoring.table.categories) if self.is_of_pairs else None
        return quantity_of(scoring, self.category, worths)

    @cached_property
    def quantity(self) -> Quantity:
        whole = self._quantity(self.scoring).thinned(self.checked, self.seed)
        others = whole.metadata.drop(columns=list(self.columns))  # an unchecked system only lacks a score of its own
        return replace(whole, metadata=others, category="A" if self.is_of_pairs else whole.category)

    @property
    def score_name(self) -> str:
        return "Win rate" if self.is_of_pairs else self.quantity.name

    @property
    def is_corrected(self) -> bool:
        return bool(self.quantity.seen.checked.any())

    @cached_property
    def _sides(self) -> tuple[Ints, Ints, list[str]]:
        """For each output: its place among the items, twice over for pairs, and among the systems; and their names."""
        cells = pd.concat([self.scoring.table.metadata[name] for name in self.columns], ignore_index=True)
        keys, names = cells[cells != ""].factorize()
        return np.flatnonzero(cells != ""), keys, list(names)

    def _by_side(self, values: Floats) -> Floats:
        return np.asarray((np.r_[values, 1 - values] if self.is_of_pairs else values)[self._sides[0]])

    @cached_property
    def _seen(self) -> Observations:
        seen = self.quantity.seen
        sides = seen.take(self._sides[0] % len(seen.truth))
        return replace(sides, said=self._by_side(seen.said), truth=self._by_side(seen.truth))

    @cached_property
    def systems(self) -> pd.DataFrame:
        """A row a `system`, the best first. Its `score` is NaN where too few of its outputs were checked."""
        (_, keys, names), seen = self._sides, self._seen
        raw = pd.Series(known_means(keys, seen.said, len(names)))
        if not self.is_corrected:
            seen = replace(seen, truth=seen.said, chances=np.full(len(keys), np.nan))
        means = corrected_means(seen, keys, len(names), self.confidence)
        best, worst = rank_sets(means, self.confidence, self.seed)
        frame = pd.DataFrame(
            {
                **{"system": names, "score": means.values, "low": means.low, "high": means.high},
                **{"rank_low": best, "rank_high": worst, "judges_only": raw},
                "judges_rank": raw.round(9).rank(method="min", ascending=False).astype("Int64"),
                **{"items": np.bincount(keys), "checked": means.checked * self.is_corrected},
            }
        )
        return frame.sort_values(["score", "judges_only"], ascending=False, ignore_index=True)

    @cached_property
    def favours(self) -> pd.DataFrame:
        """A row for each `judge` with systems of its own `family`, on their checked outputs.

        `excess` is how much higher it scores them than the reference does, less the same for the other systems. The
        bounds allow for the number of judges. `peers` is that excess for the judges of other families.
        """
        table, (_, keys, names) = self.scoring.table, self._sides
        families, rows = np.array([family_of(name) for name in names]), []
        of_judges = np.array([family_of(judge) for judge in table.judges])
        related = table.on_panel & np.isin(of_judges, families[families != ""]) & self.is_corrected
        level = 1 - (1 - self.confidence) / max(1, int(related.sum()))
        for judge in np.flatnonzero(related):
            is_own = families == of_judges[judge]
            own = self._excess(np.arange(len(related)) == judge, is_own[keys], level)
            peers = self._excess(table.on_panel & (of_judges != of_judges[judge]), is_own[keys], level)[0]
            rows.append((list(table.judges)[judge], listing(np.array(names)[is_own]), *own, peers))
        return pd.DataFrame(rows, columns=["judge", "family", "excess", "low", "high", "peers"]).dropna(subset="excess")

    def _excess(self, judges: Any, is_own: Any, level: float) -> tuple[float, float, float]:
        from scipy.special import ndtri

        said = self._quantity(replace(self.scoring, table=self.scoring.table.with_panel(judges))).seen.said
        errors, width = self._by_side(said) - self._seen.truth, self._seen.span[1] - self._seen.span[0]
        means = corrected_means(
            replace(self._seen, truth=errors, rating_span=(-width, width)), is_own * 1, 2, lean=False
        )
        value, shared = float(np.diff(means.values)[0]), (means.pulls.T @ means.pulls).toarray()[0, 1]
        margin = float(ndtri((1 + level) / 2) * np.sqrt(max(0, (means.cautious_errors**2).sum() - 2 * shared)))
        return value, value - margin, value + margin

    @property
    def conclusion(self) -> str:
        rows, words = self.systems, self.quantity.words
        if (scored := rows.dropna(subset="score")).empty:
            return f"No system has {FEWEST_CHECKED} checked outputs, so none has a corrected score. Check more."
        first, rivals = scored.iloc[0], rows["system"][1:][rows["rank_low"][1:] == 1]
        score = f"{self.score_name[0].lower()}{self.score_name[1:]} {words(first['score'])}"
        place = f"but {listing(rivals, 4)} could be first too" if len(rivals) else "and is clearly first"
        sentences = [f"{first['system']} scores highest of {len(rows)} systems ({score}), {place}."]
        if self.is_corrected and rows["judges_only"].notna().all():
            astray = rows["system"][~rows["judges_rank"].between(rows["rank_low"], rows["rank_high"])]
            sentences.append(
                f"The judges alone give {count(len(astray), 'system')} a rank that the checks rule out: "
                f"{listing(astray, 4)}."
                if len(astray)
                else "The checks rule out no rank in the judges' own order."
            )
        return " ".join(sentences)

    @property
    def warning(self) -> str:
        if not self.is_corrected:
            return "Nothing was checked, so these scores are the judges' own, and as biased as they are."
        thin = self.systems["system"][self.systems["score"].isna()]
        lacking = f"Fewer than {FEWEST_CHECKED} outputs were checked of {listing(thin)}, so any rank is possible there."
        return " ".join(filter(None, [doubt_of_sample(self.quantity), lacking * bool(len(thin))]))

    @property
    def method(self) -> str:
        """A paragraph for a paper."""
        sentences = [
            self.quantity.describe_data(),
            "A system's win rate is over the pairs that it was in, with a tie as half a win." * self.is_of_pairs,
            "Each score is corrected by prediction-powered inference (PPI++; Angelopoulos, Duchi and Zrnic, 2023)."
            * (self.is_corrected and not self.quantity.seen.checked.all()),
            f"Each interval is at {plain(100 * self.confidence)}%. The sets of ranks hold at that level for all "
            "systems at once, by stepwise tests of every difference (Mogstad, Romano, Shaikh and Wilhelm, 2024).",
        ]
        return " ".join(filter(None, sentences))

    def to_frame(self) -> pd.DataFrame:
        return self.systems

    def to_dict(self) -> dict[str, Any]:
        return {
            "systems": {row.pop("system"): row for row in records(self.systems)},
            "favours": {row.pop("judge"): row for row in records(self.favours)},
            "quantity": self.score_name,
            "confidence": self.confidence,
            "conclusion": self.conclusion,
            "method": self.method,
        }
