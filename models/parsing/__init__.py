"""Read a model's reply on its prompt's scale. Whatever is not one clear answer is a failure, never a vote."""

from voirdire.models.messages import Prompt, Reply
from voirdire.models.parsing.choices import Candidates
from voirdire.models.parsing.forms import read_form
from voirdire.models.parsing.numbers import Chances, Points, is_numeric
from voirdire.models.parsing.statements import NoAnswer, settle


def parse_reply(prompt: Prompt, raw: str, cut_off: bool = False) -> Reply:
    """What the text `raw` answers to `prompt`. `cut_off` says that the token limit ended it."""
    try:
        if prompt.form:
            written = read_form(prompt.form, raw, cut_off).model_dump_json(by_alias=True)
            return Reply(0, explanation=written, raw=raw, cut_off=cut_off)
        if not is_numeric(scale := prompt.scale):
            choice, reasons = settle(raw, cut_off, Candidates(prompt))
            return Reply(choice, explanation=reasons, raw=raw, cut_off=cut_off)
        value, reasons = settle(raw, cut_off, Chances(raw) if scale.has_threshold else Points(scale))
    except NoAnswer as why:
        return Reply(raw=raw, failure=str(why), cut_off=cut_off)
    shares = scale.shares(value)
    nearest = max(reversed(range(len(shares))), key=shares.__getitem__)  # a credence of 50 is no yes
    return Reply(nearest, probabilities=shares, explanation=reasons, raw=raw, cut_off=cut_off)
