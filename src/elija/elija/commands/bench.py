"""`elija bench`: Elija beside its peers."""

import argparse

from elija_evaluation import bench, benchmarks


def add_arguments(parser: argparse.ArgumentParser) -> None:
    bench.add_arguments(parser, benchmarks)


def run(args: argparse.Namespace) -> None:
    bench.print_races(benchmarks, args.names, as_json=args.json)
