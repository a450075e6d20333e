"""What the command that starts the dashboard and the dashboard itself agree on."""

import ipaddress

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
