"""Timings of Elija's own routes, of large inputs, and of a long lesson."""

import argparse
import json

from benchmarks import routes
from elija_evaluation import bench


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    bench.add_arguments(parser, routes)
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
    args = parser.parse_args()
    if args.scaling or args.soak is not None:
        _grow(args)
    else:
        bench.print_races(routes, args.names, as_json=args.json)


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
        from benchmarks.scaling.timings import timings

        for timing in timings(args.names):
            show(vars(timing))
    else:
        from benchmarks.scaling.soak import soak

        soak(args.soak, show)
    if args.json:
        print(json.dumps(rows, indent=2))


if __name__ == "__main__":
    main()
