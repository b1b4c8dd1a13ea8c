"""Making a user's text safe to show. It stands alone, so that painting loads no pandas."""

import re

# What breaks a line, drives a terminal, reverses the text's direction or can't be encoded.
_UNSAFE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def plain(text: str) -> str:
    r"""A user's text on one harmless line: a control character is spelled out, as `\n` is."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)
