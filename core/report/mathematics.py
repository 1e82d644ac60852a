"""TeX between dollar signs or backslashed brackets, typeset as MathML, which browsers draw with no script."""

import html
import re
from xml.etree.ElementTree import Element

from markupsafe import Markup, escape

# As in Pandoc, a dollar sign before a digit closes nothing, so that "$5 or $6" stays a pair of prices.
_FORMULA = re.compile(
    r"\$\$(?P<block>[^$]{1,2000})\$\$|\\\[(?P<bracketed>.{1,2000}?)\\\]|\\\((?P<round>.{1,2000}?)\\\)"
    r"|(?<!\\)\$(?P<inline>(?:\\.|[^$\\]){1,2000})\$(?!\d)",
    re.DOTALL,
)
# TeX can name links and styles. It is users' text, so only what lays out a formula is kept.
_TAGS = re.compile(r"math|m(?:i|n|o|s|text|space|row|frac|sqrt|root|su[bp]|subsup|over|under|underover|table|tr|td)")
_ATTRIBUTES = ("display", "mathvariant", "stretchy", "fence", "form", "accent", "linethickness", "columnalign")


def has_formulas(text: str) -> bool:
    """Whether `typeset` would find anything in `text`."""
    return bool(_FORMULA.search(text))


def _serialised(node: Element) -> Markup:
    attributes = Markup().join(Markup(' {}="{}"').format(k, v) for k, v in node.attrib.items() if k in _ATTRIBUTES)
    if node.tag == "menclose":
        attributes = Markup(' class="vd-boxed"')
    elif node.tag == "mspace":
        attributes = Markup(' width="0.3em"')
    # The converter leaves character references unresolved in its text.
    content = escape(html.unescape(node.text or "")) + Markup().join(map(_serialised, node))
    return Markup("<{0}{1}>{2}</{0}>").format(node.tag if _TAGS.fullmatch(node.tag) else "mrow", attributes, content)


def _formula(found: re.Match[str]) -> Markup:
    from latex2mathml.converter import convert_to_element

    display = "block" if found.lastgroup in ("block", "bracketed") else "inline"
    try:
        return _serialised(convert_to_element(found[found.lastgroup or 0], display=display))
    except Exception:  # The converter's errors share no base class, and TeX that it cannot read is shown as typed.
        return escape(found[0])


def typeset(text: str) -> Markup:
    """`text` as HTML, with its formulas typeset and all else literal."""
    parts, end = [], 0
    for found in _FORMULA.finditer(text):
        parts += [escape(text[end : found.start()]), _formula(found)]
        end = found.end()
    return Markup().join([*parts, escape(text[end:])])
