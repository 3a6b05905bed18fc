"""`elija evaluate`: the blind judge."""

import argparse
from pathlib import Path

from elija.files.word_lists import read_words
from elija.judging import evaluate


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="a folder with words/<word>.wav")
    add("--words", type=Path, metavar="FILE", help="the candidates (default: the folder's words)")
    add("--language", help="a code such as fr, or a language file (default: the run's, or en)")
    add("--second-opinion", action="store_true", help="also ask wav2vec2 (English only)")
    add("--quick", action="store_true", help="a close estimate for tuning, which is not saved")
    add("--model", metavar="NAME", help="a Whisper folder or hub name (default: whisper-small)")
    add("--json", action="store_true", help="print every verdict as JSON")


def run(args: argparse.Namespace) -> None:
    result = evaluate(
        args.folder,
        args.words and read_words(args.words),
        language=args.language,
        quick=args.quick,
        second_opinion=args.second_opinion,
        model=args.model,
    )
    if args.json:
        print(result.model_dump_json(indent=2))
        return
    for verdict in result.verdicts:
        miss = f"heard as {verdict.heard} (rank {verdict.rank})"
        wrote = "written down" if verdict.written else f"written as {verdict.transcript!r}"
        print(f"{verdict.word}\t{'understood' if verdict.rank == 1 else miss}\t{wrote}")
    for opinion in filter(None, (result, result.second_opinion)):
        print(
            f"{opinion.model} understood {opinion.understood} of {result.words} words,"
            f" choosing among {result.candidates}."
        )
    if result.written is not None:
        print(f"With no list, {result.model} wrote down {result.written} of {result.words} words.")
    kind = "a quick estimate of a model's verdict" if result.quick else "a model's verdict"
    print(f"This is {kind}, not a listening test with people.")
