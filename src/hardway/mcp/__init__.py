"""The MCP server. Each module in `tools` is a tool set, and defines `register(server)`."""

import functools
import pkgutil
from collections.abc import Callable, Iterable
from importlib import import_module
from typing import ParamSpec, TypeVar

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from hardway import __version__
from hardway.base.errors import HardwayError
from hardway.mcp import tools

Params = ParamSpec("Params")
Result = TypeVar("Result")
Tool = Callable[..., object]


def tool_sets() -> list[str]:
    return sorted(module.name for module in pkgutil.iter_modules(tools.__path__))


def build(names: Iterable[str] = ()) -> MCPServer:
    """A server with the named tool sets, or with all of them."""
    server = MCPServer("hardway", version=__version__, log_level="WARNING")
    for name in dict.fromkeys(names) or tool_sets():
        if name not in tool_sets():
            raise HardwayError(
                "No tool set is named {name}; choose from {sets}.",
                name=name,
                sets=", ".join(tool_sets()),
            )
        import_module(f"{tools.__name__}.{name}").register(server)
    return server


def add_tools(server: MCPServer, *, reading: list[Tool], writing: list[Tool]) -> None:
    for tool in (*reading, *writing):
        hints = ToolAnnotations(
            read_only_hint=tool in reading, destructive_hint=False, open_world_hint=False
        )
        server.add_tool(_explained(tool), annotations=hints, structured_output=False)


def _explained(tool: Callable[Params, Result]) -> Callable[Params, Result]:
    """Let the model read our errors. The SDK hides the text of any but its own."""

    @functools.wraps(tool)
    def run(*args: Params.args, **kwargs: Params.kwargs) -> Result:
        try:
            return tool(*args, **kwargs)
        except (HardwayError, OSError) as error:
            raise ToolError(str(error)) from error

    return run
