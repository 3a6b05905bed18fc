"""`elija bench`: Elija beside its peers."""

import argparse
import json
import sys

from elija_bringup import benchmarks as route_benchmarks
from elija_evaluation import bench, benchmarks


def add_arguments(parser: argparse.ArgumentParser) -> None:
    known = ", ".join(bench.find(benchmarks, route_benchmarks))
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {known} (default: all)")
    parser.add_argument("--json", action="store_true", help="print a JSON list of rows")


def run(args: argparse.Namespace) -> None:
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
