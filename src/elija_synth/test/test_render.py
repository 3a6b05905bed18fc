"""What holds for every pattern, batch, vector width and processor."""

import doctest
import multiprocessing
import os
import pickle
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from elija_core.motor import MotorPattern
from elija_synth import _kernel, core
from elija_synth.anatomy import build_anatomy
from elija_synth.core import MaedaSynthesiser
from elija_synth.editions import EDITIONS
from elija_synth.gestures import gestural_score
from elija_synth.settings import SynthSettings

SYNTH = MaedaSynthesiser(SynthSettings())
REST = SYNTH.motor_space().rest
WORDS = [
    MotorPattern.of(REST + targets, 0.12)
    for targets in np.random.default_rng(0).uniform(-0.6, 0.6, (12, 3, len(REST))) * (1 - abs(REST))
]

voices = st.builds(
    SynthSettings,
    scale=st.sampled_from([0.45, 0.8, 1.3]),
    growth=st.sampled_from(["uniform", "vlam"]),
    f0_hz=st.sampled_from([60, 345, 800]),
    extended=st.booleans(),
    breathing=st.booleans(),
)


def hard_patterns(seed, parameters, count):
    """Random patterns, with many values at their limits."""
    rng = np.random.default_rng(seed)
    return [
        MotorPattern.of(
            rng.uniform(-1.5, 1.5, (n, parameters)).clip(-1, 1),
            rng.choice([1e-6, 0.004, 0.05, 0.15], n),
            rng.choice([1e-3, 40, 160, 1000], n),
        )
        for n in rng.integers(1, 7, count)
    ]


def arrays_of(utterance):
    return utterance.sound.samples, utterance.touch, utterance.trajectory


def assert_close(ours, theirs):
    assert np.std(ours - theirs) < 1e-3 * np.std(theirs)


def test_the_example_in_the_docstring():
    assert doctest.testmod(core) == (0, 3)


@given(voices, st.integers(0, 2**32))
def test_any_pattern_gives_bounded_sound_and_touch(settings, seed):
    synth = MaedaSynthesiser(settings)
    patterns = hard_patterns(seed, len(synth.motor_space().names), 32)
    for pattern, utterance in zip(patterns, synth.render(patterns), strict=True):
        samples, touch, trajectory = arrays_of(utterance)
        assert np.abs(samples).max() < 1
        assert 0 <= touch.min() <= touch.max() <= 1
        assert np.isfinite(trajectory).all()
        assert len(touch) == len(trajectory) == -(-len(samples) // 240)
        assert utterance.sound.seconds == pytest.approx(pattern.seconds + 0.08, abs=1e-3)


@given(voices, arrays(np.float32, 15, elements=st.floats(-1, 1, width=32)))
def test_any_posture_has_a_shape_and_a_response(settings, posture):
    synth = MaedaSynthesiser(settings)
    posture = posture[: len(synth.motor_space().names)]
    shape = synth.shape(posture)
    assert shape.areas_cm2.min() > 0 and shape.lengths_cm.min() > 0
    assert np.isfinite(synth.response(posture).gain).all()


@pytest.mark.parametrize("extended", [True, False])
def test_a_sound_depends_on_neither_its_batch_nor_the_threads(extended):
    one, three = (MaedaSynthesiser(SynthSettings(extended=extended, threads=n)) for n in (1, 3))
    patterns = hard_patterns(0, len(one.motor_space().names), 50)
    for pattern, batched in zip(patterns, three.render(patterns), strict=True):
        [alone] = one.render([pattern])
        assert all(map(np.array_equal, arrays_of(alone), arrays_of(batched)))
    assert one.motor_space().identity == three.motor_space().identity
    assert one.render([]) == []


@given(voices, st.integers(0, 2**32))
def test_leaving_out_the_release_changes_nothing_before_it(settings, seed):
    synth = MaedaSynthesiser(settings)
    patterns = hard_patterns(seed, len(synth.motor_space().names), 8)
    both = synth.render(patterns), synth.render(patterns, held=True)
    for pattern, whole, held in zip(patterns, *both, strict=True):
        assert 0 <= held.sound.seconds - pattern.seconds < 0.002
        assert np.array_equal(held.sound.samples, whole.sound.samples[: len(held.sound.samples)])
        assert np.array_equal(held.touch, whole.touch[: len(held.touch)])


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_renders_with_threads_too():
    patterns = hard_patterns(0, len(REST), 64)
    SYNTH.render(patterns)
    child = multiprocessing.get_context("fork").Process(target=SYNTH.render, args=[patterns])
    child.start()
    child.join(60)
    child.kill()
    assert child.exitcode == 0


def test_movement_is_critically_damped():
    goal = REST.copy()
    goal[0] = 1
    [moved] = SYNTH.render([MotorPattern.of([REST, goal], [0.1, 0.2], [40, 25])])
    t = np.arange(20) / 100
    assert moved.trajectory[10:30, 0] == pytest.approx(1 - (1 + 25 * t) * np.exp(-25 * t), abs=1e-4)


@pytest.mark.parametrize(("lip_height", "beta"), [(-1, 160), (-0.1, 40)])
def test_the_papers_tract_leaves_a_closure_at_beta_160(lip_height, beta):
    targets = np.tile(REST[:10], (2, 1))
    targets[0, 4] = lip_height
    [moved] = MaedaSynthesiser(SynthSettings(extended=False)).render(
        [MotorPattern.of(targets, 0.1)]
    )
    left = (1 + beta * 0.02) * np.exp(-beta * 0.02)
    assert moved.trajectory[12, 4] == pytest.approx(lip_height * left, abs=1e-4)


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        (MotorPattern.of(np.r_[np.nan, REST[1:]], 0.1), "target 0: jaw is nan, expected -1 to 1"),
        (MotorPattern.of([REST, np.r_[REST[:-1], 1.4]], 0.1), "target 1: lateral is 1.4"),
        (MotorPattern.of(REST[:10], 0.1), r"shape \(1, 10\), expected 15 values"),
        (MotorPattern.of(np.zeros((0, 15)), 0.1), "0 targets"),
        (MotorPattern.of(np.zeros((3001, 15)), 0.001), "3001 targets, expected 1 to 3000"),
        (MotorPattern(REST[None], np.ones(2), np.ones(1)), "a duration and a beta for each"),
        (MotorPattern.of([REST, REST], 16), "lasts 32 s, and the limit is 30 s"),
        (MotorPattern.of(REST, np.inf), "lasts inf s"),
        (MotorPattern.of(REST, np.nan), "duration is nan s"),
        (MotorPattern.of(REST, 0), "duration is 0 s"),
        (MotorPattern.of(REST, 0.1, -1), "beta is -1"),
    ],
)
def test_a_bad_pattern_is_named(pattern, message):
    with pytest.raises(ValueError, match=f"^pattern 1.*{message}"):
        SYNTH.render([WORDS[0], pattern])


AT_ANOTHER_WIDTH = """
import pickle, sys
from elija_synth import _kernel
from elija_synth.core import MaedaSynthesiser as Synth
words = Synth(Synth.Settings()).render(pickle.load(sys.stdin.buffer))
pickle.dump((_kernel.lanes(), words), sys.stdout.buffer)
"""


@pytest.mark.parametrize("cap", [4, 8, 16])
def test_every_vector_width_makes_the_same_words(cap):
    done = subprocess.run(
        [sys.executable, "-c", AT_ANOTHER_WIDTH],
        input=pickle.dumps(WORDS),
        env=os.environ | {"ELIJA_MAX_LANES": str(cap)},
        stdout=subprocess.PIPE,
        check=True,
    )
    lanes, words = pickle.loads(done.stdout)
    assert lanes == min(cap, _kernel.lanes())
    for ours, theirs in zip(words, SYNTH.render(WORDS), strict=True):
        assert_close(ours.sound.samples, theirs.sound.samples)


def test_arm_makes_the_same_word(tmp_path, monkeypatch):
    compiler, emulator = "aarch64-linux-gnu-g++", "qemu-aarch64"
    if platform.machine() != "x86_64" or not all(map(shutil.which, (compiler, emulator))):
        pytest.skip(f"needs {compiler} and {emulator}")
    here, program = Path(__file__).parent, tmp_path / "perform"
    includes = [f"-I{here.parent / 'cpp'}", f"-I{here.parents[1] / 'elija_core' / 'include'}"]
    flags = ["-std=c++17", "-O1", "-static", "-Wall", "-Werror", *includes]
    subprocess.run([compiler, *flags, here / "perform.cpp", "-o", program], check=True)

    monkeypatch.setattr(_kernel, "Anatomy", dict)
    *numbers, extended, breathing = build_anatomy(SynthSettings()).values()
    body = b"".join(np.asarray(each, np.float32).tobytes() for each in numbers)
    score = gestural_score(WORDS[:1], EDITIONS[2])
    sizes = np.array([*score.moves.shape, *score.frames], np.int32)
    job = body + bytes([extended, breathing, 0, 0]) + sizes.tobytes() + score.moves.tobytes()
    done = subprocess.run([emulator, program], input=job, stdout=subprocess.PIPE, check=True)
    assert_close(np.frombuffer(done.stdout, np.float32), SYNTH.render(WORDS[:1])[0].sound.samples)
