"""The papers' course in small, with every real core and the simulated caregiver."""

import shutil
from collections import Counter
from dataclasses import astuple, replace
from itertools import pairwise

import numpy as np
import pytest

from elija.graph.description import read_graph
from elija.runs.in_process import Cores
from elija.settings import merged, read_preset, validated
from elija_core.lesson import Signal, Stage, TurnKind, object_id_of
from elija_core.memory import Association, Change
from elija_core.motor import MotorPattern, Role
from elija_core.reward import Attention
from elija_core.sound import Floats
from elija_executive.mind import Mind
from elija_executive.search.ascent import AscentSettings
from elija_executive.syllabary import Reading, Syllabary

CORES = {name: node.core for name, node in read_graph().items()}
WORDS = ("bee", "ma-ma", "who", "eye", "ba-by", "ah")
FEW = {"rounds": 2, "options": {"starts": 6, "iterations": 1}, "trial_s": 0.04}
BRIEF = FEW | {"seconds": [0.15, 0.2]}
SMALL = {
    "vowels": BRIEF | {"attention": {"sensitivity": 0}, "steadiest": 0.4},
    "fifty_vowels": {"count": 4},
    "plosives": BRIEF,
    "fricatives": BRIEF | {"options": {"starts": 3, "iterations": 1}},
    "few_vowels": {"count": 3},
    "few_plosives": {"count": 4},
    "few_fricatives": {"count": 2},
    "recombine": {"counts": {"VV": 3, "CV": 6, "VC": 2, "CVV": 2, "FV": 2, "VF": 2, "NV": 2}},
    "answers": {"count": 4},
}


def settings(path, course, preset="paper", **caregiver):
    own = {
        "synth": {"threads": 1},
        "executive": {"course": course},
        "caregiver": {"words": WORDS, **caregiver},
        "memory": {"path": str(path)},
    }
    return merged(read_preset(preset, CORES), own)


def learn(chosen, report=lambda state: None):
    Cores(CORES, chosen).learn(report)
    return mind_of(chosen)


def mind_of(chosen):
    with Cores(CORES, chosen) as cores:
        return Mind(cores.build("synth"), None, None, cores.build("memory"))


def contents(mind):
    actions = [(a.id, a.kept, a.parts, a.pattern.targets.tobytes()) for a in mind.actions.values()]
    turns = [(turn.kind, turn.action, turn.signal, turn.object_id) for turn in mind.turns]
    return sorted(actions), turns, sorted(map(astuple, mind.associations.values())), mind.words


def ties_of_kept(mind):
    return [tie for tie in mind.associations.values() if mind.actions[tie.action].kept]


class Stop(Exception):
    pass


def learn_with_stops(chosen, every):
    """Start afresh, with new cores, each time that so many new states have been reported."""
    seen = set()

    def report(state):
        key = state, len(mind_of(reading).turns) if state.stage == Stage.LEARN_WORDS else 0
        if key not in seen:
            seen.add(key)
            if len(seen) % every == 0:
                raise Stop

    reading = merged(chosen, {"memory": {"read_only": True}})
    while True:
        try:
            return learn(chosen, report)
        except Stop:
            continue


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("paper") / "memory.sqlite"


@pytest.fixture(scope="module")
def mind(path):
    return learn(settings(path, SMALL))


@pytest.fixture
def go_on(mind, path, tmp_path):
    """Add steps to a copy of the finished course."""
    copy = shutil.copy(path, tmp_path)
    return lambda steps, **caregiver: settings(copy, SMALL | steps, **caregiver)


def test_the_presets_have_the_papers_counts():
    def course(preset):
        return validated(
            "executive", CORES["executive"], read_preset(preset, CORES)["executive"]
        ).course

    def starts(step):
        assert (step.search, step.options["iterations"]) == ("ascent", 3)
        return step.rounds * step.options["starts"]

    first, later = course("paper"), course("paper-later")
    assert starts(first["vowels"]) == 2000
    assert starts(first["plosives"]) + starts(first["fricatives"]) == 1000
    few = ("few_vowels", "few_plosives", "few_fricatives")
    assert [first[s].count for s in ("fifty_vowels", *few, "answers")] == [50, 15, 40, 10, 100]
    assert sum(first["recombine"].counts.values()) + 15 + 10 == 1535
    assert [later[step].count for step in few] == [15, 15, 10]


def test_discovery_prunes_by_balance_and_sensitivity(mind):
    counts = mind.note("step vowels")
    assert counts["found"] == 12 > counts["fit"] >= counts["kept"]
    assert mind.note("step fifty_vowels")["members"] == counts["kept"] <= 6


def test_the_vowels_that_are_kept_are_voiced_and_the_steadiest(tmp_path):
    vowels = {"rounds": 1, "options": {"starts": 60, "iterations": 1}}
    course = dict.fromkeys(read_preset("paper", CORES)["executive"]["course"])
    found = {}
    for share in (0.1, 1):
        course["vowels"] = vowels | {"attention": {"sensitivity": 0}, "steadiest": share}
        chosen = settings(tmp_path / str(share), course)
        found[share] = learn(chosen).repertoire()
    with Cores(CORES, chosen) as cores:
        synth = cores.build("synth")
        reward = cores.build("reward", synth=synth, perception=cores.build("perception"))
        trials = [MotorPattern.of(action.pattern.targets, 0.06) for action in found[1]]
        steadiness = reward.score(trials, Attention(sensitivity=1)).rewards
    [voicing] = synth.motor_space().having(Role.VOICING)
    assert len(trials) > 6 and min(trial.targets[0, voicing] for trial in trials) > -0.11
    assert {a.id for a in found[0.1]} == {found[1][at].id for at in np.argsort(-steadiness)[:6]}


def test_a_consonant_is_found_before_a_vowel_that_stays_as_it_was(mind):
    syllables = [mind.actions[turn.action] for turn in mind.turns[:18]]
    assert Counter(action.shape for action in syllables) == {"CV": 12, "FV": 6}
    for syllable in syllables:
        parts = [mind.actions[part].pattern.targets[0] for part in syllable.parts]
        assert (syllable.pattern.targets == parts).all()
    [voicing] = mind.space.having(Role.VOICING)
    assert {float(action.pattern.targets[0, voicing]) for action in syllables} == {-1, 0.5}


def test_only_answered_sounds_are_kept_and_only_their_parts_recombined(mind):
    answered = {tie.action for tie in mind.associations.values()}
    babbled = [turn.action for turn in mind.turns if turn.kind == TurnKind.BABBLE]
    first, second = babbled[:18], babbled[18:]
    assert answered < set(babbled)
    assert all(mind.actions[own].kept == (own in answered) for own in second)
    heard_parts = {part for own in answered & set(first) for part in mind.actions[own].parts}
    used = {part for own in second for part in mind.actions[own].parts}
    assert {part for part in used if mind.actions[part].shape != "N"} <= heard_parts


def test_recombination_makes_every_shape_once_and_opens_the_nose_for_n(mind):
    said = [mind.actions[turn.action] for turn in mind.turns[18:] if turn.kind == TurnKind.BABBLE]
    shapes = {"V", "F", "VV", "CV", "VC", "CVV", "FV", "VF", "NV"}
    assert {action.shape for action in said} == shapes
    rows = [action.parts for action in said if action.parts]
    assert len(set(rows)) == len(rows) and all(a != b for row in rows for a, b in pairwise(row))
    [nose] = mind.space.having(Role.NASALITY)
    assert all((each.pattern.targets[0, nose] == 1) == (each.shape == "NV") for each in said)


@pytest.mark.parametrize("by", ["motor", "sound", "answer", "touch", "impressions"])
def test_every_basis_of_categorisation_keeps_every_answer(mind, go_on, by):
    shapes = sorted({mind.actions[tie.action].shape for tie in ties_of_kept(mind)} - {"V", "F"})
    after = learn(go_on({"fewer": {"stage": "cluster", "by": by, "count": 3, "shapes": shapes}}))
    left = [action for action in after.repertoire() if action.shape in shapes]
    assert 2 <= len(left) <= 3
    assert {tie.turn for tie in ties_of_kept(after)} == {tie.turn for tie in ties_of_kept(mind)}


def test_a_word_gets_up_to_four_different_tries_each_made_of_answered_units(mind):
    assert list(mind.words) == list(map(object_id_of, WORDS))
    units = {
        part for tie in ties_of_kept(mind) for part in (tie.action, *mind.actions[tie.action].parts)
    }
    turns = mind.turns[: len(mind.turns) - sum(word.accepted for word in mind.words.values())]
    lengths = []
    for object_id, word in mind.words.items():
        own = [turn for turn in turns if turn.object_id == object_id]
        tries = [mind.actions[turn.action].parts for turn in own if turn.kind == TurnKind.TRY]
        assert len(set(tries)) == len(tries) and set().union(*tries) <= units
        assert (word.action, word.accepted) == (own[-1].action, own[-1].signal == Signal.ACCEPT)
        for turn, following in pairwise(own):
            assert (following.kind == TurnKind.ASK) == (turn.signal == Signal.AGAIN)
        lengths.append(len(tries))
    assert min(lengths) >= 1 and max(lengths) == 4
    assert any(turn.signal == Signal.AGAIN for turn in turns)


def test_her_answer_is_repeated_with_the_action_that_drew_it(mind, go_on):
    with Cores(CORES, go_on({})) as cores:
        executive, ties = cores.executive(cores.build("synth"), None, print), ties_of_kept(mind)
        with Cores(CORES, merged(go_on({}), {"memory": {"read_only": True}})) as reading:
            sounds = reading.build("memory").sounds(tuple(tie.turn for tie in ties))
        right = [
            np.array_equal(
                executive.repeat(sound).targets, mind.actions[tie.action].pattern.targets
            )
            for tie, sound in zip(ties, sounds, strict=True)
        ]
    assert np.mean(right) > 0.5


def test_a_course_that_is_stopped_anywhere_ends_as_an_unbroken_one(mind, tmp_path):
    assert contents(learn_with_stops(settings(tmp_path / "m", SMALL), 7)) == contents(mind)


def test_one_wrong_answer_does_not_spoil_a_sound(mind, go_on):
    """Her answer to one action is also on record as a slip, among three good answers to another."""
    good, other = (t for t in ties_of_kept(mind)[:: len(ties_of_kept(mind)) - 1])
    with Cores(CORES, go_on({})) as cores:
        memory = cores.build("memory")
        heard = memory.sounds((good.turn, other.turn))
        answers = [(other, 0), (other, 1), (other, 1), (good, 0), (good, 0)]
        first = len(mind.turns)
        turns = [
            replace(mind.turns[tie.turn], index=first + at, heard=heard[which])
            for at, (tie, which) in enumerate(answers)
        ]
        ties = [
            Association(first + at, tie.action, 1000 + which, 0, 0)
            for at, (tie, which) in enumerate(answers)
        ]
        memory.commit(Change(turns=tuple(turns), associations=tuple(ties)))
        own = Mind(cores.build("synth"), cores.build("perception"), None, memory)
        syllabary, slip, sound = Syllabary(own), ties[0], ties[3]
    assert syllabary.strength(slip) == pytest.approx(1 / 5)
    assert syllabary.strength(sound) == pytest.approx(2 / 4)
    assert syllabary.strength(replace(sound, confirmed=1)) == pytest.approx(3 / 5)
    assert syllabary.strength(replace(sound, refuted=1)) == pytest.approx(2 / 5)
    doubts = [
        syllabary.doubt(Reading(((t.turn, t.action),), (d,))) for t, d in ((slip, 1), (sound, 1.2))
    ]
    assert doubts[1] < doubts[0]


def test_verdicts_are_evidence_for_the_units_of_a_try(mind):
    tries = [turn for turn in mind.turns if turn.kind == TurnKind.TRY]
    tries = tries[: len(tries) - sum(word.accepted for word in mind.words.values())]
    rejected = sum(turn.signal != Signal.ACCEPT for turn in tries)
    assert sum(tie.refuted for tie in mind.associations.values()) == pytest.approx(rejected)
    assert sum(tie.confirmed for tie in mind.associations.values()) >= len(tries) - rejected


def overlapping(path):
    steps = {
        "vowels": {
            "stage": "discover",
            "shape": "V",
            "attention": {"power": 10, "sensory_diversity": 5},
            "seconds": [0.2, 0.2],
        }
        | FEW,
        "join": {"stage": "recombine", "counts": {"VV": 2}},
        "babble": {"stage": "babble", "repeats": 2},
        "words": {"stage": "imitate", "words": 1, "posterior": True},
    }
    steps["vowels"]["options"] = {"starts": 2, "iterations": 1}
    chosen = settings(path, {}, strictness=1)
    chosen["executive"]["course"] = {
        "growing": {"stage": "overlap", "cycles": 2, "steps": steps},
        "rest": {"stage": "imitate", "revisit": True, "attempts": 1},
    }
    return chosen


def test_stages_overlap_and_early_words_are_revisited(tmp_path):
    states = []
    mind = learn(overlapping(tmp_path / "a"), states.append)
    order = [b.stage for a, b in pairwise([states[-1], *states]) if a.stage != b.stage]
    assert order == 2 * [Stage.DISCOVER, Stage.RECOMBINE, Stage.BABBLE, Stage.LEARN_WORDS] + [0]
    babbled = Counter(turn.action for turn in mind.turns if turn.kind == TurnKind.BABBLE)
    assert set(babbled.values()) == {2} and len(mind.words) == len(WORDS)
    first_word = object_id_of(WORDS[0])
    assert mind.words[first_word].turn > max(
        t.index for t in mind.turns if t.kind == TurnKind.BABBLE
    )
    assert contents(learn_with_stops(overlapping(tmp_path / "b"), 9)) == contents(mind)


class Corners:
    """A user's own search."""

    Settings = AscentSettings
    progress = 0

    def __init__(self, settings, box, seed):
        self.points = np.array([box.lower, box.rest, box.upper])

    def ask(self) -> Floats:
        return self.points

    def tell(self, rewards, impressions):
        self.points, self.progress = self.points[[rewards.argmax()]], 1

    def finds(self):
        return self.points


def test_a_users_own_search_plugs_in(tmp_path):
    chosen = settings(tmp_path / "m", {})
    step = {"stage": "discover", "shape": "V", "attention": {"articulator_effort": 1}}
    chosen["executive"]["course"] = {"mine": step | {"search": f"{__name__}:Corners"}}
    mind = learn(chosen)
    [action] = mind.repertoire()
    assert (action.pattern.targets == mind.space.rest).all()


def test_the_later_papers_plosives_come_with_and_without_voice_and_nose(tmp_path):
    course = dict.fromkeys(read_preset("paper", CORES)["executive"]["course"])
    course["plosives"] = FEW | {"rounds": 4, "options": {"starts": 1, "iterations": 1}}
    mind = learn(settings(tmp_path / "m", course, "paper-later"))
    columns = mind.space.having(Role.VOICING) + mind.space.having(Role.NASALITY)
    found = {tuple(action.pattern.targets[0, columns]) for action in mind.repertoire()}
    assert found == {(0.5, -1), (-1, -1), (0.5, 1), (-1, 1)}


def test_the_later_papers_course_babbles_only_after_clustering(tmp_path):
    course = {name: step for name, step in SMALL.items() if name != "fifty_vowels"}
    course["recombine"] = {"counts": {"VV": 2, "CV": 4, "VC": 2, "FV": 2, "VF": 2}}
    mind = learn(settings(tmp_path / "m", course, "paper-later", words=WORDS[:1]))
    said = Counter(mind.actions[t.action].shape for t in mind.turns if t.kind == TurnKind.BABBLE)
    assert said.keys() == {"V", "F", *course["recombine"]["counts"]} and said["CV"] == 4
    assert mind.note("step few_plosives")["members"] == 12 and len(mind.words) == 1


def test_answers_past_the_first_batch_keep_their_actions(mind, go_on, monkeypatch):
    monkeypatch.setattr("elija_executive.syllabary._AT_ONCE", 2)
    with Cores(CORES, merged(go_on({}), {"perception": {"search": "all"}})) as cores:
        own = Mind(cores.build("synth"), cores.build("perception"), None, cores.build("memory"))
        syllabary, ties = Syllabary(own), ties_of_kept(own)
        sounds = own.memory.sounds(tuple(tie.turn for tie in ties))
        nearest = [own.perception.recognise(sound, 1)[0].id for sound in sounds]
    assert len(ties) > 4
    assert [syllabary._keys[at] for at in nearest] == [(tie.turn, tie.action) for tie in ties]


@pytest.mark.parametrize(
    ("course", "message"),
    [
        ({"vowels": {"attention": {"power": 11}}}, "from -10 to 10"),
        ({"vowels": {"attention": {"powr": 1}}}, "powr"),
        ({"vowels": {"options": {"start": 1}}}, "vowels.options.start"),
        ({"vowels": {"keep": {"loud": [0, 1]}}}, "unknown measure 'loud'"),
        ({"vowels": {"keep": {"tilt": [1, 0]}}}, "runs backwards"),
        ({"vowels": {"search": "anneal"}}, "unknown search"),
        ({"recombine": {"counts": {"CVCV": 1}}}, "CVCV"),
    ],
)
def test_a_bad_step_is_refused_before_any_work(course, message):
    with pytest.raises(ValueError, match=message):
        validated("executive", CORES["executive"], settings("", course)["executive"])
