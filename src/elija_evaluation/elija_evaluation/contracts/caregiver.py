"""The contract of a simulated `Caregiver`, as it is felt through the `Room`."""

from elija_core.hearing import Segment
from elija_core.lesson import Cue, Room, Signal, TurnKind, object_id_of
from elija_evaluation.contracts.peers import WORDS, Peers, expect, expect_count

_VERDICTS = Signal.ACCEPT, Signal.REJECT, Signal.AGAIN, Signal.SKIP, Signal.NONE


def _listen(room: Room, until_s: float) -> list[Segment]:
    segments: list[Segment] = []
    while (before_s := room.now()) < until_s - 1e-6:
        heard = room.listen(until_s)
        expect(heard.until_s > before_s, "the microphone's clock stood still")
        segments += heard.segments
    return segments


def is_quiet(peers: Peers) -> None:
    """says nothing in a quiet turn"""
    start_s = peers.room.begin(Cue(0, TurnKind.QUIET, "", 0), None)
    expect_count(_listen(peers.room, start_s + 2), 0, "segments")


def names_objects(peers: Peers) -> None:
    """shows the caregiver's objects in order, and names each after she shows it"""
    is_quiet(peers)
    for met, word in enumerate(WORDS):
        start_s = peers.room.begin(Cue(met, TurnKind.ASK, "", met), None)
        gesture = peers.room.gesture()
        shown = gesture.signal == Signal.SHOW and gesture.object_id == object_id_of(word)
        expect(shown, f"for {word!r} the gesture was {gesture}")
        segments = _listen(peers.room, start_s + 4)
        expect_count(segments, 1, f"segments for {word!r}")
        [segment] = segments
        expect(start_s <= segment.start_s < segment.end_s, "its times are not in the turn")
        lasts = abs(segment.end_s - segment.start_s - segment.sound.seconds) < 0.02
        expect(lasts, "its audio is not as long as its times say")


def finishes(peers: Peers) -> None:
    """says when the caregiver has no more objects"""
    peers.room.begin(Cue(2, TurnKind.ASK, "", len(WORDS)), None)
    signal = peers.room.gesture().signal
    expect(signal == Signal.FINISH, f"the caregiver's gesture was {signal.name}")


def judges(peers: Peers) -> None:
    """gives a verdict on a try, the same for the same turn and sound"""
    verdicts = []
    for _ in range(2):
        cue = Cue(3, TurnKind.TRY, object_id_of(WORDS[0]), 1)
        silent_s = peers.room.begin(cue, peers.patterns()[2])
        verdicts.append(peers.room.gesture().signal)
        _listen(peers.room, silent_s + 0.5)
    expect(verdicts[0] in _VERDICTS, f"the caregiver's gesture was {verdicts[0].name}")
    expect(verdicts[0] == verdicts[1], f"it gave {verdicts[0].name}, then {verdicts[1].name}")


CLAUSES = is_quiet, names_objects, finishes, judges
