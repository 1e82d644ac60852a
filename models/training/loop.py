"""The LoRA training loop, on one process or, under torchrun or accelerate, on several."""

import math
import shutil
import time
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import torch
from accelerate import Accelerator

from voirdire.core.errors import VoirdireError
from voirdire.core.panels.questions import Question
from voirdire.models.backends.local.loading import best_device, load_config, load_tokenizer
from voirdire.models.progress import Progress
from voirdire.models.training.adapters import lora_model
from voirdire.models.training.batches import IGNORED, TrainingData
from voirdire.models.training.examples import Example
from voirdire.models.training.optimizers import make_optimizer, set_rate
from voirdire.models.training.recipes import Recipe

CHECKPOINT_SECONDS = 20
_WARMUP_SHARE = 0.06


@dataclass(frozen=True)
class Trained:
    steps: int
    examples: int
    truncated: int
    too_long: int
    resumed_from: int
    seconds: float


class Trainer:
    def __init__(self, model_id: str, questions: list[Question], recipe: Recipe) -> None:
        self.recipe = recipe = recipe.suited_to(questions)
        self.accelerator = Accelerator(cpu=best_device().type == "cpu")
        config = load_config(model_id)  # first, since it tells best why a model cannot be used
        self.data = TrainingData(questions, load_tokenizer(model_id), config, recipe)
        self.model = lora_model(model_id, recipe, self.data.load)
        examples_per_step = self.data.batch_size * self.accelerator.num_processes
        self.total = recipe.total_steps(len(self.data.items), examples_per_step)
        self.tuned = {name: weight for name, weight in self.model.named_parameters() if weight.requires_grad}
        self.optimizer = make_optimizer(self.model, recipe)
        self.parallel = self.accelerator.prepare_model(self.model) if self.accelerator.num_processes > 1 else self.model

    def train(self, folder: Path, progress: Progress, series: str) -> Trained:
        """Train into `folder`, going on from the checkpoint beside it if there is one."""
        accelerator, checkpoint = self.accelerator, folder.with_suffix(".checkpoint")
        first = self._restore(checkpoint, progress)
        progress.stage(f"Training {series}", self.total, first)
        processes = accelerator.num_processes
        own_batches = islice(self.data.batches(), first * processes + accelerator.process_index, None, processes)
        started = time.monotonic()
        saved = -math.inf
        for step in range(first, self.total):
            loss = self.step(next(own_batches), step)
            if accelerator.is_main_process and time.monotonic() - saved > CHECKPOINT_SECONDS:
                self._save_checkpoint(checkpoint, step + 1)
                saved = time.monotonic()
            progress.loss(series, step + 1, loss)
            progress.advance()
        if accelerator.is_main_process:
            unfinished = folder.with_suffix(".partial")
            self.model.save_pretrained(unfinished, save_embedding_layers=False)
            shutil.rmtree(folder, ignore_errors=True)
            unfinished.rename(folder)
            self._save_checkpoint(checkpoint, self.total)
        accelerator.end_training()
        data = self.data
        return Trained(self.total, len(data.items), data.truncated, data.too_long, first, time.monotonic() - started)

    def step(self, batch: list[Example], step: int) -> float:
        inputs, targets, weights = self.data.collate(batch)
        device, dtype = self.model.device, self.model.dtype
        if self.data.encoder.is_seq2seq:
            start = torch.full((len(batch), 1), self.model.config.decoder_start_token_id)
            inputs["decoder_input_ids"] = torch.cat([start, targets[:, :-1].clamp(min=0)], dim=1)
        inputs = {name: value.to(device) if torch.is_tensor(value) else value for name, value in inputs.items()}
        # The adapter's weights stay in float32, while its products run in the model's faster type.
        with torch.autocast(device.type, torch.bfloat16, enabled=dtype == torch.bfloat16):
            logits = self.parallel(**inputs, use_cache=False).logits[:, -targets.shape[1] :]
        scored = targets != IGNORED
        losses = torch.nn.functional.cross_entropy(logits[scored].float(), targets[scored].to(device), reduction="none")
        loss = losses @ weights[scored].to(device) / weights.sum()
        if not loss.isfinite():
            raise VoirdireError(f"The loss stopped being a number at step {step + 1}. Lower the learning rate.")
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.tuned.values(), 1.0, foreach=device.type != "mps")
        warmup = max(1, round(_WARMUP_SHARE * self.total))
        share = min((step + 1) / warmup, (self.total - step) / max(1, self.total - warmup))
        set_rate(self.optimizer, self.recipe.learning_rate * share)
        self.optimizer.step()
        self.optimizer.zero_grad()
        return float(loss.item())

    def _save_checkpoint(self, checkpoint: Path, step: int) -> None:
        # Written aside and then renamed, so that a kill never leaves half a checkpoint.
        unfinished = checkpoint.with_suffix(".writing")
        weights = {name: weight.detach() for name, weight in self.tuned.items()}
        with unfinished.open("wb") as file:
            torch.save({"step": step, "weights": weights, "optimizer": self.optimizer.state_dict()}, file)
        unfinished.replace(checkpoint)

    def _restore(self, checkpoint: Path, progress: Progress) -> int:
        if not checkpoint.exists():
            return 0
        try:
            state = torch.load(checkpoint, map_location="cpu", weights_only=True)
        except Exception:
            progress.log("The checkpoint is damaged, so training starts again from step 0.")
            return 0
        self.model.load_state_dict(state["weights"], strict=False)
        self.optimizer.load_state_dict(state["optimizer"])
        progress.log(f"Resuming from the checkpoint at step {state['step']}.")
        return int(state["step"])
