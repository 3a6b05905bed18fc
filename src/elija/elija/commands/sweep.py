"""`elija sweep`: many infants."""

import argparse
from pathlib import Path

from elija.sweeps.running import sweep


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE.yaml", help="the seeds, and what to vary")
    add("--out", type=Path, metavar="DIR", help="resumes if used (default: runs/FILE)")
    add("--workers", type=int, metavar="N", help="infants at a time (default: one for each core)")
    add("--scheduler", metavar="ADDRESS", help="a Dask scheduler, in place of a local cluster")


def run(args: argparse.Namespace) -> None:
    results = sweep(args.file, args.out, workers=args.workers, scheduler=args.scheduler)
    print(*results.factors, "measure", "mean", "95% interval", sep="\t")
    for row in results.table:
        if row["measure"] in {"words_accepted", "words_understood", "words_written"}:
            interval = f"{row['ci_low']:.1f} to {row['ci_high']:.1f}" if row["n"] > 1 else "-"
            levels = (row[factor] for factor in results.factors)
            print(*levels, row["measure"], f"{row['mean']:.1f}", interval, sep="\t")
    print(f"Tables and plots: {results.folder.resolve()}")
