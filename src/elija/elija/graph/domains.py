"""Giving each graph on a machine a ROS 2 domain to itself, unless the user has chosen one."""

from __future__ import annotations

import errno
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager

_PRIVATE = range(101, 29, -1)
"""Above 101, DDS's ports lie among those that Linux hands out. People pick low numbers."""
_CLAIM_OFFSET = 249
"""The last of a domain's 250 UDP ports, which only its 120th participant would use."""


@contextmanager
def private_domain() -> Iterator[tuple[int, int]]:
    """A domain that no other graph has, and the claim on it, for the graph's processes to inherit.

    The claim is a port, so it lasts as long as the last of them, however they end.
    """
    for domain in _PRIVATE:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as claim:
            try:
                claim.bind(("127.0.0.1", 7400 + 250 * domain + _CLAIM_OFFSET))
            except OSError as error:
                if error.errno != errno.EADDRINUSE:
                    raise
                continue
            yield domain, claim.fileno()
            return
    raise RuntimeError(f"{len(_PRIVATE)} graphs are running already; use --in-process for more")


def shared_domain() -> int | None:
    """The domain that the user has chosen, if any."""
    text = os.environ.get("ROS_DOMAIN_ID", "").strip()
    if text and not (text.isdecimal() and int(text) <= 232):
        raise ValueError(f"ROS_DOMAIN_ID is {text!r}; expected a number from 0 to 232")
    return int(text) if text else None
