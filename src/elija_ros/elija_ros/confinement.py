"""Starting ROS 2, and refusing to go on unless its sockets are on loopback.

Settings prove nothing: a middleware may ignore them, or have read others first.
"""

from __future__ import annotations

import gc
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from ipaddress import ip_address
from typing import Any

import psutil
import rclpy
from rclpy.context import Context
from rclpy.parameter import Parameter
from rclpy.signals import SignalHandlerOptions
from rclpy.utilities import get_rmw_implementation_identifier

from elija_ros.network import OPT_IN, RANGE, network_is_allowed, setting


@contextmanager
def starting(context: Context, args: list[str] | None) -> Iterator[None]:
    """Initialise a context. Make its first node within this, so that it gets the checked sockets.

    Unless the network is allowed, raise ``ValueError`` if another machine could reach them.
    """
    if network_is_allowed():
        _init(context, args)
        yield
    else:
        rehearse()
        with _checked(context, args):
            yield


def rehearse() -> None:
    """Raise what `starting` would, with discovery off, so that no other machine hears of it."""
    if not network_is_allowed():
        context = Context()
        with setting({RANGE: "OFF"}), _checked(context, []):
            pass
        context.shutdown()


def _init(context: Context, args: list[str] | None) -> None:
    rclpy.init(args=args, context=context, signal_handler_options=SignalHandlerOptions.NO)


@contextmanager
def _checked(context: Context, args: list[str] | None) -> Iterator[None]:
    """A context's nodes share one participant, which an empty node here opens and holds."""
    middleware = get_rmw_implementation_identifier()
    if "zenoh" in middleware:  # Its nodes are on loopback, but their router is not.
        raise _refusal(middleware, "sends everything to a router that other machines may reach")
    before = _sockets()
    _init(context, args)
    with ExitStack() as on_error, ExitStack() as always:
        on_error.callback(context.try_shutdown)
        always.callback(_empty_node(context).destroy_node)
        if fault := _fault(middleware, _sockets() - before):
            raise _refusal(middleware, fault)
        yield
        on_error.pop_all()


def _empty_node(context: Context) -> Any:
    return rclpy.create_node(
        "_elija_check",
        context=context,
        use_global_arguments=False,
        enable_rosout=False,
        start_parameter_services=False,
        parameter_overrides=[Parameter("start_type_description_service", value=False)],
    )


def _sockets() -> set[Any]:
    return {each._replace(status="") for each in psutil.Process().net_connections("inet")}


def _fault(middleware: str, opened: set[Any]) -> str:
    """What is wrong with the sockets that came with the participant, but for other threads'."""
    if "fastrtps" in middleware:  # It connects to nothing, so these are such as a download's.
        opened = {each for each in opened if not each.raddr}
    if any(map(_exposure, opened)):  # Only then, as the search is slow.
        pythons = {it.fileno() for it in gc.get_objects() if issubclass(type(it), socket.socket)}
        opened = {each for each in opened if each.fd not in pythons}
    return max(map(_exposure, opened), default="opened no socket that can be checked")


def _exposure(opened: Any) -> str:
    if opened.raddr:  # Even on loopback, the other end may be a relay.
        return f"connects to {opened.raddr.ip} port {opened.raddr.port}"
    if not ip_address(opened.laddr.ip).is_loopback:
        return f"listens on {opened.laddr.ip}"
    return ""


def _refusal(middleware: str, fault: str) -> ValueError:
    remedy = (
        "start Elija in a process that has not used ROS 2 (Fast DDS reads its profile once)"
        if "fastrtps" in middleware
        else "set RMW_IMPLEMENTATION=rmw_fastrtps_cpp"
    )
    return ValueError(
        f"{middleware} {fault}, so the microphone might leave this machine: {remedy},"
        f" or allow that with --network, network:=true or {OPT_IN}=1"
    )
