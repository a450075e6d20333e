"""What the command that starts the dashboard and the dashboard itself agree on."""

import io
import ipaddress
import os
import socket

import ifaddr
import segno

from shortlist.core import InputError

MODES = ("personal", "classroom")
_USUAL_PORTS = range(8501, 8601)

NOBODY_CAN_JOIN = (
    "No other device can join this classroom. Connect this computer to the class’s network and "
    "start Shortlist with --address 0.0.0.0, or give --url if a proxy is in front."
)
MODE_VARIABLE = "SHORTLIST_MODE"
JOIN_LINK_VARIABLE = "SHORTLIST_JOIN_LINK"
TEACHER_KEY_VARIABLE = "SHORTLIST_TEACHER_KEY"
START_DATASET_VARIABLE = "SHORTLIST_START_DATASET"


def is_loopback(address: str | None) -> bool:
    """Whether only this computer can reach a server that listens there.

    >>> [is_loopback(address) for address in ("127.0.0.1", "localhost", "0.0.0.0", None)]
    [True, True, False, False]
    """
    try:
        return address == "localhost" or ipaddress.ip_address(address or "").is_loopback
    except ValueError:
        return False


def mode_for(address: str | None, asked: str | None = None) -> str:
    """Personal only if that was asked for, or nobody else can connect. A typo gives classroom."""
    mode = asked or os.environ.get(MODE_VARIABLE) or ("personal" if is_loopback(address) else "")
    return "personal" if mode == "personal" else "classroom"


def addresses_for(address: str) -> list[str]:
    """Where visitors can reach a server that listens on this address, the likeliest first."""
    if address not in ("0.0.0.0", "::"):
        return [address]
    addresses = [
        ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)
    ]
    # Wi-Fi is usually 192.168 or 10; 172 is often a container's bridge, and 169.254 no network.
    return sorted(
        addresses,
        key=lambda ip: (is_loopback(ip), ip.startswith("169.254."), ip.startswith("172.")),
    )


def free_port(address: str, asked: int | None) -> int:
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    for port in _USUAL_PORTS if asked is None else [asked]:
        try:
            with socket.create_server((address, port), family=family) as probe:
                return int(probe.getsockname()[1])
        except (OSError, OverflowError) as error:
            failure = f"Cannot listen on {address}, port {port}: {error}."
    raise InputError(f"{failure} Choose another --port or --address.")


def is_listening(address: str, port: int) -> bool:
    try:
        socket.create_connection((address, port), timeout=1).close()
    except OSError:
        return False
    return True


def link_to(address: str, port: int) -> str:
    return f"http://[{address}]:{port}/" if ":" in address else f"http://{address}:{port}/"


def qr_text(link: str) -> str:
    text = io.StringIO()
    segno.make_qr(link).terminal(text, compact=True, border=2)
    return text.getvalue()


def qr_png(link: str) -> bytes:
    png = io.BytesIO()
    segno.make_qr(link).save(png, kind="png", scale=12)
    return png.getvalue()
