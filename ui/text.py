"""Keeping users' text as text. HTML goes through `html.escape`; Markdown goes through `plain`."""

import re

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds links, emoji codes and arrows after it has undone backslashes. An invisible
# word joiner inside each such pattern stops that.
_REWRITTEN = re.compile(r":(?=\S)|@|www(?=\.)|[-<>~](?=[-=>])", re.IGNORECASE)
_WORD_JOINER = "\u2060"


def plain(text: str) -> str:
    r"""Markdown that shows exactly this text, on one line.

    >>> print(plain("![x](y) costs $a$"))
    \!\[x\]\(y\) costs \$a\$
    """
    joined = _REWRITTEN.sub(rf"\g<0>{_WORD_JOINER}", " ".join(text.split()))
    return _PUNCTUATION.sub(r"\\\g<0>", joined)
