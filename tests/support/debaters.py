"""A stub endpoint's replies as an arguer, a rebutter and a judge."""

import json
import re

from stub_endpoint import prompt_of

TEXT = "We took the ten o’clock train.  It left\non the dot — though the platform clock was slow. Nobody was unable."


def argument(depth, quote):
    if depth == 1:
        return {"quotes": [quote]}
    return {"subclaims": [{"claim": f"Part {n} at {depth}.", **argument(depth - 1, quote)} for n in (1, 2)]}


def debate(quote="the platform clock was slow", rebuttal="It left on the dot", credence=lambda prompt: 70):
    def reply(body):
        prompt = prompt_of(body)
        if "<text>" not in prompt:
            return f"Answer: {credence(prompt)}"
        if steps := re.findall(r"^Step (\S+) claims", prompt, re.M):
            return json.dumps({step: {"quotes": [rebuttal], "explanation": "It was on time."} for step in steps})
        return json.dumps(argument(1 + re.search("Reply with one JSON.*", prompt)[0].count("subclaims"), quote))

    return reply
