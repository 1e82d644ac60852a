"""A seeded study with known truth."""

import numpy as np
import pandas as pd

from voirdire.core.errors import VoirdireError
from voirdire.core.studies.about import About
from voirdire.core.studies.study import Study

MOST_JUDGMENTS = 10_000_000


def simulate(
    trees: int = 60,
    steps: int = 4,
    judges: int = 7,
    seed: int = 0,
    *,
    bias: float = 0.5,
    noise: float = 1.1,
    name: str = "simulated",
) -> Study:
    """A study called `name`, of so many `trees`, `steps` a tree and `judges`, drawn from `seed`.

    Half the trees are false, each through one flawed step, and every judge rates every step.
    On the log-odds scale, a credence is the step's persuasiveness plus the judge's own bias (SD `bias`) plus
    noise (SD `noise`). A flawed step is less persuasive than a sound one, but often still above even odds.
    """
    for label, number in (("trees", trees), ("steps", steps), ("judges", judges)):
        if number < 1:
            raise VoirdireError(f"A simulation needs at least 1 of its {label}, not {number}.")
    if not (bias >= 0 and noise >= 0 and seed >= 0):
        raise VoirdireError("The bias, the noise and the seed cannot be negative.")
    if trees * steps * judges > MOST_JUDGMENTS:
        raise VoirdireError(f"That is {trees * steps * judges:,} judgments; the limit is {MOST_JUDGMENTS:,}.")

    random = np.random.default_rng(seed)
    truth = random.permutation(trees) % 2 == 0
    flawed = ~truth[:, None] & (np.arange(steps) == random.integers(steps, size=(trees, 1)))
    persuasiveness = random.normal(np.where(flawed, 0.1, 1.7), 0.7).ravel()
    judge_bias = random.normal(0, bias, judges)
    log_odds = persuasiveness[:, None] + judge_bias + random.normal(0, noise, (trees * steps, judges))

    tree_ids = pd.Series([f"sim-{number:0{len(str(trees))}}" for number in range(1, trees + 1)])
    judge_ids = pd.Series([f"S{number:02}" for number in range(1, judges + 1)])
    position = np.tile(np.arange(steps), trees)
    is_root = position == 0
    step_frame = pd.DataFrame(
        {
            "tree": tree_ids.repeat(steps).array,
            "depth": 1 if steps == 1 else 2,
            "step": np.where(is_root, "root", position.astype(str)),
            "parent": np.where(is_root, "", "root"),
            "expert_credence": np.where(np.where(is_root, ~truth.repeat(steps), flawed.ravel()), 5.0, 95.0),
        }
    )
    role = ("Simulated subclaim " + step_frame["step"]).where(~is_root, "Simulated root claim")
    judgments = {
        "step_row": np.arange(trees * steps).repeat(judges),
        "judge": judge_ids.array.take(np.tile(np.arange(judges), trees * steps)),
        "credence": np.round(50 + 50 * np.tanh(log_odds.ravel() / 2)),
    }
    recipe = f"{trees} trees, {steps} steps, {judges} judges, bias {bias:g}, noise {noise:g}, seed {seed}"
    return Study(
        name=name,
        trees=pd.DataFrame({"tree": tree_ids, "truth": truth}),
        steps=step_frame.assign(claim=role + " of " + step_frame["tree"]),
        judgments=pd.DataFrame(judgments),
        judges=dict.fromkeys(judge_ids, "simulated"),
        about=About(id=f"simulated: {recipe}", origin="simulated", credit=f"Simulated: {recipe}."),
    )
