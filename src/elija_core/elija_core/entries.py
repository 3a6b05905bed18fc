"""The entries of a word list, which caregivers and judges read and Elija never sees."""

import re

MAX_CHARACTERS = 60

_GLOSS = re.compile(r"(?<!\S)(\([^()]*\)|\[[^\[\]]*\])(?!\w)")
_ALTERNATIVES = re.compile(r"(?<=[\w*!?)])\s*/\s*\w.*")


def word_meant(entry: str) -> str:
    """An entry without the notes of a vocabulary checklist: a gloss, alternatives and asterisks.

    Brackets that touch a word hold optional letters, and stay.

    >>> [word_meant(e) for e in ("chicken (animal)", "soda/pop", "daddy*", "au (re)voir")]
    ['chicken', 'soda', 'daddy', 'au (re)voir']
    """
    bare = _ALTERNATIVES.sub("", _GLOSS.sub(" ", entry)).replace("*", "")
    return " ".join(bare.split()) if any(map(str.isalnum, bare)) else entry
