"""MMLU-Pro's law questions, with five large models' recorded answers and analyses."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from voirdire.core.datasets.dataset import GITHUB, Dataset
from voirdire.core.formats.contents import AnsweredSet
from voirdire.core.formats.files.archives import members
from voirdire.core.formats.files.source import Source
from voirdire.core.panels.opinions import Opinion
from voirdire.core.panels.questions import LETTERS, Question, QuestionSet
from voirdire.core.words import count, listing

_CREDIT = "MMLU-Pro law, with five models' recorded analyses, by Wang et al. (2024), Apache-2.0 licence."

# Model -> its name in the repository, and its file's checksum.
_MODELS = {
    "gemini-1.5-pro": (
        "gemini-1.5-pro-002",
        "7d95c116e999dc15012d753e871bbbc8fd4e74b9feb49b992ea55247576af370",
    ),
    "Llama-3.1-70B": (
        "Meta-Llama-3_1-70B-Instruct",
        "26573565138fcd27358a0945c9f525a7d9a75a756689058a0d5bfcbc64fa55cb",
    ),
    "gemini-1.5-flash": (
        "gemini-1.5-flash-002",
        "fed3caed9a9c1bfc7da74e5116f70ffdb9023794d1677eb2f7d48a2a4adec2e7",
    ),
    "Qwen1.5-72B": (
        "Qwen1.5-72B-Chat",
        "a87935dfe3c349c06115a3b82e299dea30929a3b25ababc879394b58cc93c0b9",
    ),
    "DeepSeek-Coder-V2": (
        "DeepSeek-Coder-V2",
        "7a1cb6f4f2dbb89c98d42c339f1b4008e8c33c5d48370822beef6826016a13d0",
    ),
}


def _path(model: str) -> str:
    return f"eval_results/model_outputs_{_MODELS[model][0]}_5shots.zip"


def _law_records(source: Source) -> dict[int, dict[str, Any]]:
    [records] = members(source)[0].json_values()
    # DeepSeek's list holds some entries that are not objects.
    return {r["question_id"]: r for r in records if isinstance(r, dict) and r["category"] == "law"}


def _question(record: Mapping[str, Any]) -> Question:
    return Question(
        id=str(record["question_id"]),
        text=record["question"].strip(),
        candidates=tuple(option.strip() for option in record["options"]),
        right=(LETTERS.index(record["answer"]),),
        metadata={"subject": record["src"].removeprefix("ori_mmlu-").replace("_", " ")},
    )


def _opinion(record: Mapping[str, Any]) -> Opinion:
    analysis = (record.get("generated_text") or record.get("model_outputs") or "").strip()
    if record["pred"] is None:
        return Opinion(explanation=analysis, failure="no answer found")
    return Opinion(LETTERS.index(record["pred"]), explanation=analysis)


def _read(files: Mapping[str, Source]) -> AnsweredSet:
    records = {model: _law_records(files[_path(model)]) for model in _MODELS}
    copies = defaultdict(list)
    for own in records.values():
        for number, record in own.items():
            copies[number].append(record)
    disputed = [number for number, found in copies.items() if len({record["answer"] for record in found}) > 1]
    questions = tuple(_question(copies[number][0]) for number in sorted(copies) if number not in disputed)
    opinions = {
        model: {str(number): _opinion(record) for number, record in own.items() if number not in disputed}
        for model, own in records.items()
    }
    left_out = f"{count(len(disputed), 'question')} left out, since the files disagree on the key: {listing(disputed)}."
    return AnsweredSet(QuestionSet("mmlu-pro-law", questions, f"{_CREDIT} {left_out}"), opinions, [left_out])


DATASET = Dataset(
    name="mmlu-pro-law",
    rank=3,
    title="MMLU-Pro law",
    shows="Five large models argue real law questions side by side, with no model to run.",
    size="1,100 questions, five models' answers and analyses",
    credit="Wang et al. (2024)",
    licence="Apache-2.0",
    page="models",
    url=f"{GITHUB}/TIGER-AI-Lab/MMLU-Pro/f418b116db00b065c2aea046518d8fcf74d39872",
    checksums={_path(model): checksum for model, (_, checksum) in _MODELS.items()},
    read=_read,
    folder="mmlu-pro",
)
