"""How fast models are trained and asked."""

import tempfile
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import peft
import transformers

from voirdire.benchmarks.measuring import Comparison, seconds
from voirdire.core.panels.civpro import generate_civpro
from voirdire.models.backends.local.answer_first import AnswerFirstModel
from voirdire.models.backends.local.description import LocalSpec
from voirdire.models.progress import SILENT
from voirdire.models.prompts import multiple_choice
from voirdire.models.training.loop import Trainer
from voirdire.models.training.recipes import DEFAULT_BASE_MODEL, PRESETS, Recipe, make_recipe

_TRAINED = "google/flan-t5-small"
_PANEL = (DEFAULT_BASE_MODEL, _TRAINED)
_STEPS = 20
_SAMPLED_STEPS = 12
_QUICK_OF_0_1_0 = Recipe(2e-3, batch_size=8, context_tokens=512, analysis_tokens=48, steps=100, frozen_share=0.5)


def _hugging_face_seconds(ours: Trainer, folder: str) -> float:
    """The same batches in the same order, the same adapter and precision, and no dropout in either."""
    base = transformers.AutoModelForSeq2SeqLM.from_pretrained(_TRAINED, dtype=ours.model.dtype, dropout_rate=0.0)
    lora = peft.LoraConfig(
        r=ours.recipe.rank, lora_alpha=2 * ours.recipe.rank, target_modules="all-linear", task_type="SEQ_2_SEQ_LM"
    )
    examples = [example for batch in islice(ours.data.batches(), _STEPS) for example in batch]

    def collate(batch: list[Any]) -> dict[str, Any]:
        inputs, targets, _ = ours.data.collate(batch)
        return {**inputs, "labels": targets}

    arguments = transformers.TrainingArguments(
        folder,
        max_steps=_STEPS,
        per_device_train_batch_size=ours.recipe.batch_size,
        train_sampling_strategy="sequential",
        remove_unused_columns=False,
        dataloader_pin_memory=False,
        save_strategy="no",
        report_to="none",
    )
    trainer = transformers.Trainer(peft.get_peft_model(base, lora), arguments, collate, examples)
    trainer.remove_callback(transformers.PrinterCallback)
    return seconds(trainer.train)


def training() -> Iterator[Comparison]:
    """Our training loop against the Hugging Face Trainer."""
    recipe, ours, theirs = make_recipe("quick", steps=_STEPS, order="answer-first", optimizer="adamw"), [], []
    for _ in range(2):  # in turns, and the better of each, so that neither pays for the warm-up
        with tempfile.TemporaryDirectory() as folder:
            trainer = Trainer(_TRAINED, generate_civpro().split("train"), recipe)
            started = time.perf_counter()
            trainer.train(Path(folder, "adapter"), SILENT, "")
            ours.append(time.perf_counter() - started)
            theirs.append(_hugging_face_seconds(trainer, folder))
    tokens = sum(len(e.prompt) + len(e.completion) for batch in islice(trainer.data.batches(), _STEPS) for e in batch)
    yield Comparison(f"LoRA on {tokens:,} tokens, with checkpoints", min(ours), min(theirs), 1)


def _projected_seconds(recipe: Recipe) -> float:
    trainer = Trainer(DEFAULT_BASE_MODEL, generate_civpro().split("train"), recipe)
    started = time.process_time()
    for step, batch in enumerate(islice(trainer.data.batches(), _SAMPLED_STEPS)):
        trainer.step(batch, step)
    return (time.process_time() - started) * trainer.total / _SAMPLED_STEPS


def quick() -> Iterator[Comparison]:
    """The quick preset against that of version 0.1.0, in processor time, scaled up from their first steps."""
    yield Comparison("The quick preset", _projected_seconds(PRESETS["quick"]), _projected_seconds(_QUICK_OF_0_1_0), 1)


def answering() -> Iterator[Comparison]:
    """Answers in batches against one question at a time."""
    prompts = [multiple_choice(question, explain=True) for question in generate_civpro().split("dev", 100)]
    members = [AnswerFirstModel(LocalSpec(model)) for model in _PANEL]
    batched = seconds(lambda: [list(member.respond(prompts)) for member in members])
    singly = seconds(lambda: [list(member.respond([prompt])) for member in members for prompt in prompts])
    yield Comparison("A panel answers and explains 100 questions", batched, singly, 1 / 4)
