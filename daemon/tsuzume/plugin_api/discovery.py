"""Finds plugins through the entry points of installed packages."""

from functools import cache
from importlib.metadata import Distribution, EntryPoint, entry_points
from typing import TypeVar

from tsuzume.errors import InputError

Plugin = TypeVar("Plugin", bound=type)


class PluginError(InputError):
    """No plugin has that name, or it cannot be loaded."""


@cache
def _installed(group: str) -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group=group)}


def plugin_names(group: str) -> list[str]:
    return sorted(_installed(group))


def is_outside(group: str, name: str) -> bool:
    """Whether a package other than tsuzume has installed a plugin of this name."""
    point = _point(group, name)
    return point is not None and (point.dist is None or _package(point.dist) != "tsuzume")


@cache
def _package(distribution: Distribution) -> str:
    return distribution.name


def _point(group: str, name: str) -> EntryPoint | None:
    return _installed(group).get(name) or _installed(group).get(name.lower())


def load_plugin(group: str, name: str, base: Plugin) -> Plugin:
    """The class registered as `name`, in any letter case, in an entry point group. It must derive from `base`."""
    point = _point(group, name)
    if point is None:
        raise PluginError(f"no {group} plugin is called {name[:40]!r}: choose from {', '.join(plugin_names(group))}")
    try:
        plugin: Plugin = point.load()
    except Exception as error:
        raise PluginError(f"the plugin {name!r} ({point.value}) cannot be loaded: {error!r}") from error
    if not (isinstance(plugin, type) and issubclass(plugin, base)):
        raise PluginError(f"the plugin {name!r} ({point.value}) is not a subclass of {base.__name__}")
    return plugin
