"""Read a choice or a credence out of a model's reply. Whatever is not one clear answer is a failure, never a vote."""

from voirdire.models.parsing.choices import parse_choice
from voirdire.models.parsing.credences import parse_credence

__all__ = ["parse_choice", "parse_credence"]
