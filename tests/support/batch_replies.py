"""Answering a batch file as OpenAI's Batch API does."""

import json
from pathlib import Path


def requests_in(file):
    return [json.loads(line) for line in Path(file).read_text().splitlines()]


def answer_lines(requests, reply):
    """`reply` takes a request's body, and gives the model's text."""

    def line(request):
        choice = {"message": {"role": "assistant", "content": reply(request["body"])}, "finish_reason": "stop"}
        body = {"object": "chat.completion", "choices": [choice], "usage": {"total_tokens": 24}}
        return {"custom_id": request["custom_id"], "response": {"status_code": 200, "body": body}, "error": None}

    return [line(request) for request in requests]


def write_lines(file, lines, encoding="utf-8"):
    file.write_text("".join(f"{json.dumps(line)}\n" for line in lines), encoding)
    return file
