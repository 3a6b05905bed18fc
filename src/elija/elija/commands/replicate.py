"""`elija replicate`: Elija beside the papers."""

import argparse
import json
from collections.abc import Iterable
from pathlib import Path

from elija.graph.description import read_graph
from elija.infant import Infant
from elija.runs.outputs import saved_evaluation
from elija.settings import read_preset
from elija_evaluation.replication.ablations import ablations
from elija_evaluation.replication.coverage import coverage
from elija_evaluation.replication.figures import figures
from elija_evaluation.replication.languages import languages
from elija_evaluation.replication.links import losses
from elija_synth.core import MaedaSynthesiser

Rows = Iterable[dict[str, object]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    studies = parser.add_subparsers(title="studies", metavar="STUDY", required=True)
    add = {}
    for name, rows, summary in (
        ("figures", _figures, "the figures of a run of the paper preset, and the papers' own"),
        ("ablations", _ablations, "discovery without each term of the reward"),
        ("languages", _languages, "how far different caregivers lead one repertoire apart"),
        ("coverage", _coverage, "the sounds that the default and paper presets find"),
        ("losses", _losses, "where the words that the judge missed were lost"),
    ):
        study = studies.add_parser(name, help=summary, description=summary)
        study.add_argument("--json", action="store_true", help="print a JSON list of rows")
        study.set_defaults(rows=rows)
        add[name] = study.add_argument
    add["figures"]("folder", type=Path, metavar="DIR", help="a finished run")
    add["ablations"]("--starts", type=int, default=200, help="starts for each (default: 200)")
    add["ablations"]("--seed", type=int, default=0, help="seeds the starts (default: 0)")
    add["languages"]("folders", type=Path, nargs="+", metavar="DIR", help="two or more runs")
    add["coverage"]("--seeds", type=int, default=5, help="how many seeds (default: 5)")
    add["losses"]("folder", type=Path, metavar="DIR", help="a run that has been judged")


def run(args: argparse.Namespace) -> None:
    rows = list(args.rows(args))
    if args.json:
        print(json.dumps(rows, indent=2, ensure_ascii=False))
        return
    lines = [list(rows[0]), *([str(cell) for cell in row.values()] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())


def _figures(args: argparse.Namespace) -> Rows:
    with Infant(args.folder) as infant:
        yield from figures(infant.record, infant.synth)


def _ablations(args: argparse.Namespace) -> Rows:
    if not 64 <= args.starts <= 16_000 or args.seed < 0:
        raise ValueError("--starts must be from 64 to 16000, and --seed 0 or more")
    return ablations(read_preset("paper", read_graph()), args.starts, args.seed)


def _languages(args: argparse.Namespace) -> Rows:
    records = {}
    for folder in args.folders:
        with Infant(folder) as infant:
            records[f"{folder} ({infant.recipe.language})"] = infant.record
    if len(records) < 2:
        raise ValueError("give two or more runs to compare")
    if not isinstance(infant.synth, MaedaSynthesiser):
        raise ValueError("phonetic cells can be labelled only for Elija's own synthesiser")
    return languages(records, infant.synth)


def _coverage(args: argparse.Namespace) -> Rows:
    if args.seeds < 1:
        raise ValueError("--seeds must be 1 or more")
    nodes = read_graph()
    return coverage(read_preset("default", nodes), read_preset("paper", nodes), args.seeds)


def _losses(args: argparse.Namespace) -> Rows:
    with Infant(args.folder) as infant:
        if not (evaluation := saved_evaluation(infant.folder)):
            raise ValueError(
                f"the judge has not heard these words: run `elija evaluate` on {args.folder}"
            )
        missed = [verdict.word for verdict in evaluation.verdicts if verdict.rank > 1]
        ear = infant.recipe.settings["caregiver"]["ear"]
        language, ipa = infant.recipe.spoken(), infant.recipe.pronunciations
        yield from losses(infant.record, infant.synth, missed, language, ear, ipa)
