"""`elija record`: a bag of a graph that is running, or soon will be."""

import argparse
import os
import sys
from contextlib import suppress
from pathlib import Path

from elija.graph.domains import shared_domain
from elija.graph.recording import announce, recorder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("bag", type=Path, metavar="BAG", help="a new folder for the bag")
    add("--namespace", default="elija", help="the graph's ROS 2 namespace (default: elija)")
    add("--network", action="store_true", help="join a graph that is on other machines")
    add("--graph", type=Path, metavar="FILE", help="the graph's file, if it remaps topics")


def run(args: argparse.Namespace) -> None:
    node = recorder(args.bag, args.graph)
    try:
        from elija.graph.supervisor import Graph
    except ImportError as error:
        raise ImportError(f"recording needs ROS 2, which is not installed ({error})") from error
    nodes = {f"recorder_{os.getpid()}": node}
    where = {"namespace": args.namespace, "domain": shared_domain() or 0, "network": args.network}
    with suppress(KeyboardInterrupt), Graph(nodes, {}, **where) as graph:
        graph.wait(lambda: all(map(graph.node.presence.has_heard, nodes)))
        print(
            f"Recording {graph.namespace} in domain {graph.domain}, until Ctrl-C.", file=sys.stderr
        )
        graph.wait()
    announce(args.bag)
