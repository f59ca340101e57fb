"""How a server is reached: who may come, and at which address."""

from dataclasses import dataclass
from ipaddress import ip_network
from urllib.parse import urlsplit

from hardway.base.errors import HardwayError
from hardway.storage import Store


@dataclass(frozen=True)
class Reach:
    team: bool = False
    lan: bool = False
    url: str = ""  # what links start with, as `location.origin` gives it
    proxies: tuple[str, ...] = ()  # addresses or networks whose X-Forwarded headers are believed

    def __post_init__(self) -> None:
        for proxy in self.proxies:
            try:
                ip_network(proxy)
            except ValueError:
                raise HardwayError(
                    "{proxy} is not an IP address or network, such as 127.0.0.1 or 10.0.0.0/8.",
                    proxy=proxy,
                ) from None

    @property
    def is_shared(self) -> bool:
        """Whether every request must show a credential, even one from this machine."""
        return self.team or self.lan

    def may_have_peers(self, store: Store) -> bool:
        """Whether other servers may share the store, which is then not this one's to back up."""
        return self.team and store.dialect == "postgres"


def host_name(header: str) -> str:
    """The name in a Host header, or nothing if the header holds more than a name and a port."""
    try:
        address = urlsplit(f"//{header}")
    except ValueError:
        return ""
    plain = address.netloc == header and "@" not in header
    return (address.hostname or "") if plain else ""
