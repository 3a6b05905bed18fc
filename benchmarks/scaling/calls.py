"""What is timed. Each case is a name, the size of its input and a call."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import elija
from benchmarks.live.lesson import started
from benchmarks.scaling.inputs import Inputs, repeated
from elija.graph.description import read_graph
from elija.graph.domains import private_domain
from elija.runs.recipes import node_settings
from elija_core.hearing import Perception, Template
from elija_core.memory import Change, Memory
from elija_core.motor import Synthesiser
from elija_core.reward import Attention, Reward

_BATCH = 256
Case = tuple[str, str, Callable[[], object]]
Cases = Iterator[Case]


def commands(given: Inputs) -> Cases:
    run, file, lesson = given.run.path, given.file, _lesson(given)
    out, phrase = ("-o", file("out.wav")), f"{given.phrase.seconds:.1f} s"
    file("more.txt").write_text("mama")
    for name, size, *arguments in (
        ("--help", ""),
        ("synth", "a posture", "--params", "0,0,0,0,0,0,0,0,0,-1", *out),
        ("synth", f"{min(given.recording_s, 30)} s", file("pattern.json"), *out),
        ("say", lesson, given.words[-1], "--memory", run, *out),
        ("repeat", f"{phrase}, {lesson}", file("phrase.wav"), "--memory", run, *out),
        ("hear", f"{given.recording_s:,} s", file("recording.wav")),
        ("recognise", f"{len(given.words):,} examples", "--examples", file("examples"), out[1]),
        ("learn", f"one more word, {lesson}", "--out", run, "--words", file("more.txt")),
    ):
        yield command(size, name, *arguments)
    yield "elija run", f"started and ended, {lesson}", partial(_start_live, given)


def command(size: str, name: str, *arguments: object) -> Case:
    line = [sys.executable, "-m", "elija", name, *map(str, arguments)]
    return f"elija {name}", size, partial(_succeed, line)


def python(given: Inputs) -> Cases:
    words, lesson, word = f"{len(given.words):,} words", _lesson(given), given.words[-1]
    phrase = f"{given.phrase.seconds:.1f} s"
    yield "read_words", words, lambda: elija.read_words(given.file("words.txt"))
    yield "read_sound", phrase, lambda: elija.read_sound(given.file("phrase.wav"))
    yield "write_sound", phrase, lambda: elija.write_sound(given.file("out.wav"), given.phrase)
    yield "Infant", lesson, lambda: elija.Infant(given.run.path).close()
    with elija.Infant(given.run.path) as infant:
        yield "Infant.words", words, lambda: infant.words
        yield "Infant.say", words, lambda: infant.say(f"{word}!")
        yield "Infant.model", words, lambda: infant.model(word)
        yield "Infant.repeat", f"{phrase}, {lesson}", lambda: infant.repeat(given.phrase)
        yield "Infant.perform", words, lambda: infant.perform(given.patterns)
    yield "learn", f"finished, {lesson}", lambda: _resume(given)


def services(given: Inputs) -> Cases:
    from elija.graph.supervisor import Graph
    from elija_ros.proxies import proxy
    from elija_ros.services import Performer

    patterns, answers = given.patterns, given.answers
    batch, heard = f"{len(patterns):,} patterns", f"{len(answers):,} answers"
    hour = repeated(answers, round(given.recording_s / answers[0].seconds) or 1)
    pairs = answers[: len(patterns)]
    templates = [Template(at, sound, at % 100) for at, sound in enumerate(answers)]
    nodes = {n: node for n, node in read_graph().items() if n not in ("executive", "caregiver")}
    with Graph(nodes, node_settings(given.run.read_recipe(), given.run)) as graph:
        peers = [proxy(graph.node, p) for p in (Synthesiser, Performer, Perception, Reward, Memory)]
        synth, speaker, ear, reward, memory = peers
        graph.wait_until_ready()
        graph.wait(lambda: all(peer.is_ready() for peer in peers), 0.05)
        yield "synth/motor_space", "", synth.motor_space
        yield "synth/render", batch, lambda: synth.render(patterns)
        yield "synth/rehearse", batch, lambda: speaker.rehearse(patterns)
        yield "synth/speak", f"one of {batch}", lambda: speaker.speak(patterns[0], 1)
        yield "reward/habituate", batch, lambda: reward.habituate(patterns, True)
        yield "reward/score", batch, lambda: reward.score(patterns, Attention(sensory_diversity=1))
        yield "perception/analyse", f"{given.recording_s:,} s", lambda: ear.analyse(hour)
        yield "perception/compare", f"{len(pairs):,} pairs", lambda: ear.compare(pairs, pairs[::-1])
        yield "perception/cluster", heard, lambda: ear.cluster(answers, 100, 0)
        yield (
            "perception/remember",
            heard,
            lambda: [ear.remember(b, False) for b in _batches(templates)],
        )
        yield "perception/recognise", f"first, {heard}", lambda: ear.recognise(answers[0], 4)
        yield "perception/recognise", heard, lambda: ear.recognise(answers[1], 4)
        yield "perception/parse", heard, lambda: ear.parse(answers[2], 4)
        yield "memory/recall", _lesson(given), memory.recall
        yield "memory/words", _lesson(given), memory.words
        record = memory.recall()
        turns = tuple(tie.turn for tie in record.associations)
        turn = Change(turns=(replace(record.turns[0], index=len(record.turns), heard=answers[0]),))
        yield "memory/sounds", heard, lambda: [len(memory.sounds(b)) for b in _batches(turns)]
        yield "memory/commit", f"a turn, {heard}", lambda: memory.commit(turn)
        yield "memory/revert", f"a turn, {heard}", lambda: memory.revert(turn, Change())


def _batches(items: Sequence[Any]) -> list[Sequence[Any]]:
    """As the executive sends them."""
    return [items[at : at + _BATCH] for at in range(0, len(items), _BATCH)]


def _lesson(given: Inputs) -> str:
    return f"{len(given.words):,} words and {len(given.answers):,} answers"


def _resume(given: Inputs) -> None:
    elija.learn(given.run.path, in_process=True, progress=lambda _: None)


def _start_live(given: Inputs) -> None:
    recipe = given.run.recipe.read_bytes()
    with (
        private_domain() as (domain, _),
        started(["run", "--memory", given.run.path], {"ROS_DOMAIN_ID": str(domain)}),
    ):
        pass  # It ends as soon as its console is up.
    given.run.recipe.write_bytes(recipe)  # The run would go on with a live caregiver.


def _succeed(line: list[str]) -> None:
    if (done := subprocess.run(line, capture_output=True, text=True)).returncode:
        raise RuntimeError(f"{line[3]} failed: {done.stderr.splitlines()[-1:]}")
