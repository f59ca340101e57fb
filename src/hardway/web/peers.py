"""Which user of this machine is at the other end of a connection. Linux alone will say."""

import os
import platform
import socket
import struct
import sys
from ipaddress import ip_address

Address = tuple[str, int]

# See sock_diag(7). Asking for one socket costs the same however many the machine has.
_NETLINK_SOCK_DIAG, _SOCK_DIAG_BY_FAMILY, _NLM_F_REQUEST = 4, 20, 1
_EVERY_STATE = _NO_COOKIE = 0xFFFFFFFF
_LISTENING = 10
_ENDS = struct.Struct("!HH16s16s")  # the ports, then the addresses
_REQUEST = struct.Struct(f"=IHH8x BB2xI {_ENDS.size}s4xII")
_REPLY = struct.Struct("=4xH10x xB2x 48x 12xII")  # the message's type; the state, user and inode


def is_owner(client: Address | None, server: Address | None) -> bool:
    """Whether the client's socket is known to belong to the user who runs this process."""
    if sys.platform != "linux" or not (client and server):
        return False
    try:
        with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _NETLINK_SOCK_DIAG) as kernel:
            kernel.send(_question(client, server))
            kind, state, user, inode = _REPLY.unpack_from(kernel.recv(4096, socket.MSG_DONTWAIT))
    except (OSError, ValueError, struct.error):
        return False
    # A socket that its process has closed has no inode, and can read as root's. With no such
    # connection, the kernel offers whatever listens on the client's port.
    is_open = kind == _SOCK_DIAG_BY_FAMILY and inode != 0 and state != _LISTENING
    return bool(is_open and user == os.geteuid())


def can_tell() -> bool:
    """Tried on a connection of our own, since sandboxes and some kernels do not answer."""
    if "microsoft" in platform.release().lower():
        return False  # under WSL the browser runs in Windows, which this kernel cannot see
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.create_connection(listener.getsockname()) as client,
    ):
        return is_owner(client.getsockname(), client.getpeername())


def _question(client: Address, server: Address) -> bytes:
    source, target = ip_address(client[0]), ip_address(server[0])
    family = socket.AF_INET if source.version == 4 else socket.AF_INET6
    header = (_REQUEST.size, _SOCK_DIAG_BY_FAMILY, _NLM_F_REQUEST)
    ends = _ENDS.pack(client[1], server[1], source.packed, target.packed)
    wanted = (family, socket.IPPROTO_TCP, _EVERY_STATE, ends, _NO_COOKIE, _NO_COOKIE)
    return _REQUEST.pack(*header, *wanted)
