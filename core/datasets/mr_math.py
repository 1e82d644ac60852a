"""MR-MATH: worked solutions whose first error people marked, with eight models' scores on every step."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

from voirdire.core.datasets.dataset import GITHUB, Dataset
from voirdire.core.formats.files.source import Source
from voirdire.core.studies.about import About
from voirdire.core.studies.schema import metadata_text
from voirdire.core.studies.study import Study

_CREDIT = "MR-MATH, whose first errors people marked, with eight models' step scores, by Xia et al. (2024)."
_SOLUTIONS = "dataset/mr-math_invalid_errors.json"
_DEPTH = 2  # as for any imported tree of several steps

# Judge -> its file's checksum.
_JUDGES = {
    "math-shepherd_mistral-7b": "f09e06c5be6c1e4419f8e4093d78e810a60ef357ccfc2033a91c551c786f7688",
    "reasoneval_abel-7b-002": "e098919df2cd3546328f3b4025cef1b39eebc892dd9f6c1bedc9384e84f34dbc",
    "reasoneval_llama2-7b": "47c8cad18990de494488b8d86b18cfbabdc19a3ece38fd3753d522372d6ca50f",
    "reasoneval_llemma-34b": "4f7f280db246c735e2ee2c3947bec7476344cca20f398c151583782cd5021852",
    "reasoneval_llemma-7b": "6ab96d44eb7702e6384c969d4608ab6ef741f2f1eeb9e3f163044ac6f95956d0",
    "reasoneval_mistral-7b": "8a2cb93abeffabd6d006f47efebd6483f434d746be6d0ac0f9b9f70b8b5a7875",
    "reasoneval_wizardmath-7b-v1.0": "bb35d755afb3604ef51d6b19e72b5736e73cc6f8cdfd9eee870bc9825823c422",
    "reasoneval_wizardmath-7b-v1.1": "0dcae020a28b5c42c4da2b40a5bdb238df4e3fde6b1f8eef2685ca0387104f2b",
}


def _path(judge: str) -> str:
    return f"eval_results/mr-math_invalid_errors/{judge}_eval_results.json"


def _step_credences(scores: Sequence[Any], steps: Sequence[Sequence[str]]) -> list[float]:
    """A step has a score for each of its parts, and is as good as the worst. A triple is wrong, neutral and right."""
    parts = iter(score[1] + score[2] if isinstance(score, list) else score for score in scores)
    return [min(100, 100 * min(islice(parts, len(step)))) for step in steps]


def _read(files: Mapping[str, Source]) -> Study:
    scores = {judge: {row["id"]: row["scores"] for row in files[_path(judge)].json_values()} for judge in _JUDGES}
    trees: list[dict[str, Any]] = []
    steps: list[dict[str, Any]] = []
    judgments: list[dict[str, Any]] = []
    for solution in files[_SOLUTIONS].json_values():
        tree, parts = f"solution-{solution['id']}", solution["model_output_step_format"]
        is_sound = solution["model_output_solution_correctness"] == "correct"
        first_error = len(parts) + 1 if is_sound else int(solution["model_output_solution_first_error_step"])
        metadata = metadata_text({"generator": solution["generator"]})
        trees.append({"tree": tree, "truth": is_sound, "context": solution["question"].strip(), "metadata": metadata})
        for judge, own in scores.items():
            credences = enumerate(_step_credences(own[solution["id"]], parts), len(steps))
            judgments += [{"step_row": row, "judge": judge, "credence": credence} for row, credence in credences]
        steps += [
            {
                "tree": tree,
                "depth": _DEPTH,
                "step": str(position),
                "position": position,
                "claim": "\n".join(lines).strip().removeprefix(f"{position}. "),
                "step_truth": position < first_error if position <= first_error else None,
            }
            for position, lines in enumerate(parts, 1)
        ]
    about = About("mr-math-6c91c7a", credit=_CREDIT, truths_by="people")
    return Study("mr-math", trees, steps, judgments, dict.fromkeys(_JUDGES, "model"), about)


DATASET = Dataset(
    name="mr-math",
    rank=5,
    title="MR-MATH",
    shows="Do step scorers find the first error in a worked solution that ends on the right answer?",
    size="159 solutions, 1,078 steps, eight model judges",
    credit="Xia et al. (2024)",
    licence="Public, no licence stated",
    page="errors",
    url=f"{GITHUB}/GAIR-NLP/ReasonEval/6c91c7a16e2b0e12ebc89685207cd091fb411478",
    checksums={
        _SOLUTIONS: "24317f01a3f34f569cc6438396a242252c9695bcd6c603cd153d3f99ca14929c",
        **{_path(judge): checksum for judge, checksum in _JUDGES.items()},
    },
    read=_read,
)
