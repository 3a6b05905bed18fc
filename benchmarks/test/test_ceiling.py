import sys

from benchmarks import ceiling
from elija_core.audio_files import read_sound

VOWELS = {"iy", "ih", "e", "eh", "ae", "a", "aa", "ao", "ah", "ax", "o", "uh", "uw"}


def test_the_scores_cover_the_vowels_and_most_consonants():
    sounds = {
        sound for score in ceiling._scores()["words"].values() for sound in score.split()[::2]
    }
    assert sounds >= VOWELS | {"m", "n", "ng", "s"}
    assert len(sounds - VOWELS) >= 16


def test_thirty_words_of_the_benchmark_list_are_written(shared, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["ceiling", str(tmp_path)])
    ceiling.main()
    clips = list((tmp_path / "words").iterdir())
    listed = (shared / "words" / "english-219.txt").read_text().splitlines()
    assert len({clip.stem for clip in clips} & set(listed)) == len(clips) == 30
    assert all(0.3 < read_sound(clip).seconds < 1 for clip in clips)
