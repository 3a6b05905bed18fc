"""What differs between the editions of the extended tract. A memory is tied to one of them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Edition:
    """The defaults are those of the first edition, and of the papers' tract."""

    glottis_depth_cm: float = 0.0
    """Of the plug of air between spread folds. Without its inertance, breath has no formants."""
    aspiration: float = 0.035
    """The noise in the flow between spread folds, as a share of that flow."""
    creak: float = 0.0
    """How far below its goal the pitch starts, in half octaves, if the folds start together.

    That is a glottal onset. Without it, a first vowel sounds as if a /b/ came before it.
    """
    first_stop_spread: float = 0.0
    """How far the folds part in a voiced stop that begins an utterance, to build up its burst."""
    fricative_spread: float = 0.25
    """How far they part in a voiced fricative, to give it the flow that it needs."""
    dynamics: float = 0.2
    """The change in the folds' swing for each unit of the parameter ``voicing``."""


EDITIONS = {
    1: Edition(),
    2: Edition(
        glottis_depth_cm=1.6,
        aspiration=0.08,
        creak=1.4,
        first_stop_spread=0.2,
        fricative_spread=0.42,
        dynamics=0.6,
    ),
}
