"""A real model behind a real server."""

import re
import subprocess
import sys
from pathlib import Path

from helpers import CAUSAL, wait_for

from voirdire.benchmarks.browser import free_port, is_listening
from voirdire.core.panels.questions import Question
from voirdire.models.members import ModelPool

QUESTIONS = [
    Question("snow", "What colour is snow?", ("white", "green")),
    Question("france", "What is the capital of France?", ("Paris", "Rome")),
    Question("cow", "Which animal gives milk?", ("a hen", "a cow")),
]


def test_a_real_local_server(workspace, monkeypatch):
    port = free_port()
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{port}/v1")
    serve = [Path(sys.executable).with_name("transformers"), "serve", CAUSAL, "--host=127.0.0.1", f"--port={port}"]
    pool = ModelPool(workspace)
    with subprocess.Popen(serve) as server:
        try:
            wait_for(lambda: server.poll() is not None or is_listening(port))
            opinions = pool.opinions(pool.member(f"openai:{CAUSAL}@max_tokens=24"), QUESTIONS, explain=False)
        finally:
            server.kill()
    assert all(opinion.tokens > 20 and opinion.is_scored for opinion in opinions)
    read = [(question, opinion) for question, opinion in zip(QUESTIONS, opinions, strict=True) if not opinion.failure]
    assert read, f"Nothing could be read in {[opinion.raw for opinion in opinions]}"
    for question, opinion in read:
        letter, text = question.letters[opinion.answer], question.candidates[opinion.answer]
        assert re.search(rf"\b{letter}\b|(?i:{text})", opinion.raw)
