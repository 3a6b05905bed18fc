"""`elija check`: the contract suite."""

import argparse
from contextlib import closing
from pathlib import Path

from elija.checking import check_nodes
from elija_evaluation.contracts import CONTRACTS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("nodes", nargs="*", metavar="NODE", help=f"{', '.join(CONTRACTS)} (default: all)")
    add("--graph", type=Path, metavar="FILE", help="the file that swaps your node in")
    add("--in-process", action="store_true", help="check the cores in one process, without ROS")


def run(args: argparse.Namespace) -> None:
    broken = []
    with closing(check_nodes(args.graph, args.nodes, in_process=args.in_process)) as findings:
        for finding in findings:
            line = f"{finding.node} {finding.clause}"
            print(f"BROKEN  {line}: {finding.breach}" if finding.breach else f"ok      {line}")
            broken += [finding.node] if finding.breach else []
    if broken:
        raise ValueError(f"{len(broken)} broken, by {' and '.join(dict.fromkeys(broken))}")
