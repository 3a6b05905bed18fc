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
from elija_executive.agent import Agent
from elija_executive.search.ascent import AscentSettings
from elija_executive.syllabary import Syllabary, SyllableSequence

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
    return agent_of(chosen)


def agent_of(chosen):
    with Cores(CORES, chosen) as cores:
        return Agent(cores.build("synth"), None, None, cores.build("memory"))


def contents(agent):
    actions = [(a.id, a.kept, a.parts, a.pattern.targets.tobytes()) for a in agent.actions.values()]
    turns = [(turn.kind, turn.action, turn.signal, turn.object_id) for turn in agent.turns]
    return sorted(actions), turns, sorted(map(astuple, agent.associations.values())), agent.words


def links_of_kept(agent):
    return [link for link in agent.associations.values() if agent.actions[link.action].kept]


class Stop(Exception):
    pass


def learn_with_stops(chosen, every):
    """Start afresh, with new cores, each time that so many new states have been reported."""
    seen = set()

    def report(state):
        key = state, len(agent_of(reading).turns) if state.stage == Stage.LEARN_WORDS else 0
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
def agent(path):
    return learn(settings(path, SMALL))


@pytest.fixture
def go_on(agent, path, tmp_path):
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


def test_discovery_prunes_by_balance_and_sensitivity(agent):
    counts = agent.note("step vowels")
    assert counts["found"] == 12 > counts["fit"] >= counts["kept"]
    assert agent.note("step fifty_vowels")["members"] == counts["kept"] <= 6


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


def test_a_consonant_is_found_before_a_vowel_that_stays_as_it_was(agent):
    syllables = [agent.actions[turn.action] for turn in agent.turns[:18]]
    assert Counter(action.shape for action in syllables) == {"CV": 12, "FV": 6}
    for syllable in syllables:
        parts = [agent.actions[part].pattern.targets[0] for part in syllable.parts]
        assert (syllable.pattern.targets == parts).all()
    [voicing] = agent.space.having(Role.VOICING)
    assert {float(action.pattern.targets[0, voicing]) for action in syllables} == {-1, 0.5}


def test_only_answered_sounds_are_kept_and_only_their_parts_recombined(agent):
    answered = {link.action for link in agent.associations.values()}
    babbled = [turn.action for turn in agent.turns if turn.kind == TurnKind.BABBLE]
    first, second = babbled[:18], babbled[18:]
    assert answered < set(babbled)
    assert all(agent.actions[own].kept == (own in answered) for own in second)
    heard_parts = {part for own in answered & set(first) for part in agent.actions[own].parts}
    used = {part for own in second for part in agent.actions[own].parts}
    assert {part for part in used if agent.actions[part].shape != "N"} <= heard_parts


def test_recombination_makes_every_shape_once_and_opens_the_nose_for_n(agent):
    said = [agent.actions[turn.action] for turn in agent.turns[18:] if turn.kind == TurnKind.BABBLE]
    shapes = {"V", "F", "VV", "CV", "VC", "CVV", "FV", "VF", "NV"}
    assert {action.shape for action in said} == shapes
    rows = [action.parts for action in said if action.parts]
    assert len(set(rows)) == len(rows) and all(a != b for row in rows for a, b in pairwise(row))
    [nose] = agent.space.having(Role.NASALITY)
    assert all((each.pattern.targets[0, nose] == 1) == (each.shape == "NV") for each in said)


@pytest.mark.parametrize("by", ["motor", "sound", "answer", "touch", "impressions"])
def test_every_basis_of_categorisation_keeps_every_answer(agent, go_on, by):
    shapes = sorted(
        {agent.actions[link.action].shape for link in links_of_kept(agent)} - {"V", "F"}
    )
    after = learn(go_on({"fewer": {"stage": "cluster", "by": by, "count": 3, "shapes": shapes}}))
    left = [action for action in after.repertoire() if action.shape in shapes]
    assert 2 <= len(left) <= 3
    assert {link.turn for link in links_of_kept(after)} == {
        link.turn for link in links_of_kept(agent)
    }


def test_a_word_gets_up_to_four_different_tries_each_made_of_answered_units(agent):
    assert list(agent.words) == list(map(object_id_of, WORDS))
    units = {
        part
        for link in links_of_kept(agent)
        for part in (link.action, *agent.actions[link.action].parts)
    }
    turns = agent.turns[: len(agent.turns) - sum(word.accepted for word in agent.words.values())]
    lengths = []
    for object_id, word in agent.words.items():
        own = [turn for turn in turns if turn.object_id == object_id]
        tries = [agent.actions[turn.action].parts for turn in own if turn.kind == TurnKind.TRY]
        assert len(set(tries)) == len(tries) and set().union(*tries) <= units
        assert (word.action, word.accepted) == (own[-1].action, own[-1].signal == Signal.ACCEPT)
        for turn, following in pairwise(own):
            assert (following.kind == TurnKind.ASK) == (turn.signal == Signal.AGAIN)
        lengths.append(len(tries))
    assert min(lengths) >= 1 and max(lengths) == 4
    assert any(turn.signal == Signal.AGAIN for turn in turns)


def test_her_answer_is_repeated_with_the_action_that_drew_it(agent, go_on):
    with Cores(CORES, go_on({})) as cores:
        executive, links = (
            cores.executive(cores.build("synth"), None, print),
            links_of_kept(agent),
        )
        with Cores(CORES, merged(go_on({}), {"memory": {"read_only": True}})) as reading:
            sounds = reading.build("memory").sounds(tuple(link.turn for link in links))
        right = [
            np.array_equal(
                executive.repeat(sound).targets, agent.actions[link.action].pattern.targets
            )
            for link, sound in zip(links, sounds, strict=True)
        ]
    assert np.mean(right) > 0.5


def test_a_course_that_is_stopped_anywhere_ends_as_an_unbroken_one(agent, tmp_path):
    assert contents(learn_with_stops(settings(tmp_path / "m", SMALL), 7)) == contents(agent)


def test_one_wrong_answer_does_not_spoil_a_sound(agent, go_on):
    """Her answer to one action is also on record as a slip, among three good answers to another."""
    good, other = (t for t in links_of_kept(agent)[:: len(links_of_kept(agent)) - 1])
    with Cores(CORES, go_on({})) as cores:
        memory = cores.build("memory")
        heard = memory.sounds((good.turn, other.turn))
        answers = [(other, 0), (other, 1), (other, 1), (good, 0), (good, 0)]
        first = len(agent.turns)
        turns = [
            replace(agent.turns[link.turn], index=first + at, heard=heard[which])
            for at, (link, which) in enumerate(answers)
        ]
        links = [
            Association(first + at, link.action, 1000 + which, 0, 0)
            for at, (link, which) in enumerate(answers)
        ]
        memory.commit(Change(turns=tuple(turns), associations=tuple(links)))
        own = Agent(cores.build("synth"), cores.build("perception"), None, memory)
        syllabary, slip, sound = Syllabary(own), links[0], links[3]
    assert syllabary.strength(slip) == pytest.approx(1 / 5)
    assert syllabary.strength(sound) == pytest.approx(2 / 4)
    assert syllabary.strength(replace(sound, confirmed=1)) == pytest.approx(3 / 5)
    assert syllabary.strength(replace(sound, refuted=1)) == pytest.approx(2 / 5)
    doubts = [
        syllabary.weighted_distance(SyllableSequence((t.action,), ((t.turn, t.action),), (d,)))
        for t, d in ((slip, 1), (sound, 1.2))
    ]
    assert doubts[1] < doubts[0]


def test_verdicts_are_evidence_for_the_units_of_a_try(agent):
    tries = [turn for turn in agent.turns if turn.kind == TurnKind.TRY]
    tries = tries[: len(tries) - sum(word.accepted for word in agent.words.values())]
    rejected = sum(turn.signal != Signal.ACCEPT for turn in tries)
    assert sum(link.refuted for link in agent.associations.values()) == pytest.approx(rejected)
    assert sum(link.confirmed for link in agent.associations.values()) >= len(tries) - rejected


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
    agent = learn(overlapping(tmp_path / "a"), states.append)
    order = [b.stage for a, b in pairwise([states[-1], *states]) if a.stage != b.stage]
    assert order == 2 * [Stage.DISCOVER, Stage.RECOMBINE, Stage.BABBLE, Stage.LEARN_WORDS] + [0]
    babbled = Counter(turn.action for turn in agent.turns if turn.kind == TurnKind.BABBLE)
    assert set(babbled.values()) == {2} and len(agent.words) == len(WORDS)
    first_word = object_id_of(WORDS[0])
    assert agent.words[first_word].turn > max(
        t.index for t in agent.turns if t.kind == TurnKind.BABBLE
    )
    assert contents(learn_with_stops(overlapping(tmp_path / "b"), 9)) == contents(agent)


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
    agent = learn(chosen)
    [action] = agent.repertoire()
    assert (action.pattern.targets == agent.space.rest).all()


def test_the_later_papers_plosives_come_with_and_without_voice_and_nose(tmp_path):
    course = dict.fromkeys(read_preset("paper", CORES)["executive"]["course"])
    course["plosives"] = FEW | {"rounds": 4, "options": {"starts": 1, "iterations": 1}}
    agent = learn(settings(tmp_path / "m", course, "paper-later"))
    columns = agent.space.having(Role.VOICING) + agent.space.having(Role.NASALITY)
    found = {tuple(action.pattern.targets[0, columns]) for action in agent.repertoire()}
    assert found == {(0.5, -1), (-1, -1), (0.5, 1), (-1, 1)}


def test_the_later_papers_course_babbles_only_after_clustering(tmp_path):
    course = {name: step for name, step in SMALL.items() if name != "fifty_vowels"}
    course["recombine"] = {"counts": {"VV": 2, "CV": 4, "VC": 2, "FV": 2, "VF": 2}}
    agent = learn(settings(tmp_path / "m", course, "paper-later", words=WORDS[:1]))
    said = Counter(agent.actions[t.action].shape for t in agent.turns if t.kind == TurnKind.BABBLE)
    assert said.keys() == {"V", "F", *course["recombine"]["counts"]} and said["CV"] == 4
    assert agent.note("step few_plosives")["members"] == 12 and len(agent.words) == 1


def test_answers_past_the_first_batch_keep_their_actions(agent, go_on, monkeypatch):
    monkeypatch.setattr("elija_executive.agent._SOUNDS_IN_A_BATCH", 2)
    with Cores(CORES, merged(go_on({}), {"perception": {"search": "all"}})) as cores:
        own = Agent(cores.build("synth"), cores.build("perception"), None, cores.build("memory"))
        syllabary, links = Syllabary(own), links_of_kept(own)
        sounds = own.memory.sounds(tuple(link.turn for link in links))
        nearest = [own.perception.recognise(sound, 1)[0].id for sound in sounds]
    assert len(links) > 4
    assert [syllabary._keys[at] for at in nearest] == [(link.turn, link.action) for link in links]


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
