"""`elija bench`: Elija beside its peers."""

import argparse
import json
import sys

from elija_bringup import benchmarks as route_benchmarks
from elija_evaluation import bench, benchmarks


def add_arguments(parser: argparse.ArgumentParser) -> None:
    known = ", ".join(bench.find(benchmarks, route_benchmarks))
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {known} (default: all)")
    instead = parser.add_mutually_exclusive_group().add_argument
    instead(
        "--scaling",
        action="store_true",
        help="instead, time commands, services and Python calls (or those whose names hold a"
        " NAME) on a small input and on a very large one",
    )
    instead(
        "--soak",
        type=int,
        metavar="HOURS",
        help="instead, give each node's memory in MB after each hour of a simulated lesson",
    )
    parser.add_argument("--json", action="store_true", help="print a JSON list of rows")


def run(args: argparse.Namespace) -> None:
    if args.scaling or args.soak is not None:
        _grow(args)
    else:
        _race(args)


def _grow(args: argparse.Namespace) -> None:
    """Rows are printed as they come, with tabs between their columns."""
    rows: list[dict[str, object]] = []

    def show(row: dict[str, object]) -> None:
        if not args.json:
            cells = [f"{each:.3f}" if isinstance(each, float) else each for each in row.values()]
            if not rows:
                print(*row, sep="\t")
            print(*cells, sep="\t", flush=True)
        rows.append(row)

    if args.scaling:
        from elija_bringup.scaling.timings import timings

        for timing in timings(args.names):
            show(vars(timing))
    else:
        from elija_bringup.scaling.soak import soak

        soak(args.soak, show)
    if args.json:
        print(json.dumps(rows, indent=2))


def _race(args: argparse.Namespace) -> None:
    known = bench.find(benchmarks, route_benchmarks)
    rows = bench.run(known, args.names, skipped=lambda why: print(f"elija: {why}", file=sys.stderr))
    machine = bench.machine()
    if args.json:
        print(json.dumps([vars(row) | machine for row in rows], indent=2))
        return
    print(f"{machine['cpu']}, {machine['vector_bits']}-bit vectors")
    print(f"{'name':<24}{'elija':>10}{'peer':>10}{'ratio':>9}  unit; peer")
    for row in rows:
        figures = f"{row.elija:>10.5g}{row.peer:>10.5g}{row.ratio:>9.2f}"
        print(f"{row.name:<24}{figures}  {row.unit}; {row.peer_name}", flush=True)
