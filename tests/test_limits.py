"""Input past a limit of docs/limits.md is refused, by a process with little memory or time."""

import os
import resource
import subprocess
import sys

import numpy as np
import pytest
import soundfile

from elija_core.motor import MotorPattern
from elija_synth.core import MaedaSynthesiser

LEARN = "learn --out run --in-process"
LAUGHS = "".join(f"  a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(30))
REST = "0,0,0,0,0,0,0,0,0,-1"
CASES = {
    "endless list": (f"{LEARN} --words /dev/zero", "", "limit of 4 MB"),
    "many words": (f"{LEARN} --words f", "".join(f"w{n}\n" for n in range(500_000)), "is 10,000"),
    "blank lines": (f"{LEARN} --words f", "\n" * 3_900_000, "no words"),
    "long entry": (f"{LEARN} --words f", "la " * 30_000, "limit of 60 characters"),
    "aliases": (f"{LEARN} --preset f", f"synth:\n  a0: &a0 [1]\n{LAUGHS}", "200,000 values"),
    "own alias": (f"{LEARN} --preset f", "synth: &a {scale: *a}", "200,000 values"),
    "deep": (f"{LEARN} --preset f", "synth: " + "{a: " * 100, "30 levels"),
    "many keys": ("synth f", "".join(f"k{n}: 1\n" for n in range(300_000)), "200,000 values"),
    "targets": ("synth f", f"durations_s: 0.001\ntargets: [{'{},' * 3001}]", "1 to 3000"),
    "long sound": (f"synth --params {REST} --seconds 1e9", "", "limit is 30 s"),
    "long example": ("recognise --examples . hour.wav", "", "limit is 60 s"),
    "long repeat": ("repeat --memory run hour.wav -o out.wav", "", "limit is 10 s"),
}


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


@pytest.mark.parametrize("case", CASES)
def test_too_much_is_refused(case, tmp_path):
    arguments, text, cause = CASES[case]
    (tmp_path / "f").write_text(text)
    if "hour.wav" in arguments:
        soundfile.write(tmp_path / "hour.wav", np.ones(3600 * 4000, np.int16), 4000)
    done = subprocess.run(
        [sys.executable, "-m", "elija", *arguments.split()],
        cwd=tmp_path,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        preexec_fn=cap,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
    assert cause in done.stderr and not (tmp_path / "run").exists()


def test_a_batch_that_would_fill_the_memory_is_refused():
    synth = MaedaSynthesiser(MaedaSynthesiser.Settings())
    with pytest.raises(ValueError, match="the batch lasts 20,010 s"):
        synth.render([MotorPattern.of(synth.motor_space().rest, 30)] * 667)
