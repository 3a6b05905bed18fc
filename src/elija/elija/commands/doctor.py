"""`elija doctor`: is this machine, in this room, ready for a live lesson?"""

import argparse
import importlib.util
from pathlib import Path

from elija.graph.description import read_graph
from elija.settings import merged, parse_assignments, unknown, validated
from elija_body.doctor import device_lines, examine

_NODES = ("audio", "intake")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--set", action="append", default=[], metavar="NODE.KEY=VALUE", help="as for a lesson")
    add("--graph", type=Path, metavar="FILE", help="as for a lesson")


def run(args: argparse.Namespace) -> None:
    nodes, given = read_graph(args.graph, "live"), parse_assignments(args.set)
    for name in given.keys() - nodes.keys():
        raise ValueError(unknown("node", name, nodes))
    for name in set(_NODES) - nodes.keys():
        raise ValueError(f"this graph has no {name} node to check")
    audio, intake = (
        validated(name, nodes[name].core, merged(nodes[name].parameters, given.get(name, {})))
        for name in _NODES
    )
    print("Devices:", *device_lines() or ["none"], sep="\n  ")
    fixes = []
    for finding in examine(audio, intake):
        print(finding.text + (f"\n  Fix: {finding.fix}" if finding.fix else ""), flush=True)
        fixes += [finding.fix] if finding.fix else []
    if not importlib.util.find_spec("rclpy"):
        fixes.append("install ROS 2, which a live lesson needs (docs/robot.md)")
    if fixes:
        raise ValueError(f"before a lesson, {'; '.join(fixes)}")
    print("Ready for `elija learn --caregiver live`.")
