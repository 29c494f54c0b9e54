"""What holds for the whole manual: the values of conf.py, what its extensions define, and the files that they make."""

from __future__ import annotations

import os
import re
import sys
import types
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from docutils.parsers.rst import directives, roles
from sphinx.application import builtin_extensions

from .calls import domain_indices
from .manual import Manual, is_core, module_of
from .texts import rewritten

# The events by which an extension changes or adds what Bindery writes without asking.
UNFOLLOWED_EVENTS = ["doctree-read", "doctree-resolved", "html-collect-pages", "build-finished"]
# The directives of Bindery's own that make a kind of node. They are asked for if the project's code names that kind.
MAKERS = {
    "literal_block": ["code", "code-block", "literalinclude", "sourcecode"],
    "desc": ["describe", "object"],
    "versionmodified": ["deprecated", "versionadded", "versionchanged", "versionremoved"],
}
STUB = re.compile(rb"^\.\. auto\w+:: ", re.MULTILINE)


def settings(manual: Manual, keys: list[str], native: list[str]) -> dict[str, Any]:
    """`keys` are the settings that Bindery reads, and `native` the extensions whose work it does itself."""
    files, config = manual.files, manual.config
    files.note(manual.folder / "conf.py")
    files.note_modules()
    manual.dependencies_of_settings = files.take()
    choosers = map(module_of, manual.handlers("env-before-read-docs"))
    if manual.dropped() or any(map(manual.is_own, choosers)):
        # Such a handler may drop a document that is added later.
        folders = {files.name_of(path.parent) for path in manual.found.values()}
        manual.dependencies_of_settings += sorted(f"{folder}/" for folder in folders if folder)

    conditions = _conditions(manual)
    values = {
        key: _data(manual, config[key])
        for key in keys + conditions
        if _is_set(manual, key, key in conditions)
    }
    values["extensions"] = [name for name in manual.app.extensions if name not in builtin_extensions]
    values["tags"] = sorted(set(manual.app.tags) - {"html", "format_html", "builder_html"})
    defined = {kind: dict(_defined(manual, kind, native)) for kind in ("directives", "roles")}
    inventories = list(_inventories(manual))
    return {
        "values": values,
        "conditions": conditions,
        "dropped": manual.dropped(),
        "directives": sorted({*defined["directives"], *_reworked(manual)}),
        "roles": sorted(defined["roles"]),
        "unfollowed": _unfollowed(manual, {*defined["directives"].values(), *defined["roles"].values()}),
        "hooks": [kind for kind in ("page", "include") if _has_hook(manual, kind)],
        "gathers": bool(manual.handlers("env-purge-doc") or domain_indices(manual)),
        "generated": dict(_generated(manual)),
        "inventories": {name: url for name, url, _ in inventories},
        "fetched": {name: text for name, _, text in inventories if text},
        "depends": manual.dependencies_of_settings,
    }


def _is_set(manual: Manual, key: str, is_needed: bool) -> bool:
    """Whether a setting is to be stored. Unless it is needed, it is left out while it has its default."""
    if key not in manual.config.values:
        return False
    option: Any = manual.config.values[key]
    default = option[0] if isinstance(option, tuple) else option.default
    if key in manual.config._raw_config or is_needed:
        return True
    # Sphinx fills `numfig_format` with its own words.
    return key != "numfig_format" and manual.config[key] != (
        default(manual.config) if callable(default) else default
    )


def _data(manual: Manual, value: object) -> object:
    """A value as JSON has it, with each path of the project as one from conf.py, and with no other path."""
    if isinstance(value, (str, os.PathLike)):
        text = os.fspath(value)
        if not os.path.isabs(text) or not os.path.exists(text) or text == os.sep:
            return manual.files.scrubbed(text)
        return Path(os.path.relpath(text, manual.folder)).as_posix() if manual.files.name_of(text) else None
    if isinstance(value, dict):
        return {str(key): _data(manual, item) for key, item in value.items()}
    if isinstance(value, (list, tuple, set, frozenset)):
        items = sorted(value, key=str) if isinstance(value, (set, frozenset)) else value
        return [data for item in items if (data := _data(manual, item)) is not None or item is None]
    if value is None or isinstance(value, (bool, int, float)):
        return value
    name = getattr(value, "__qualname__", None)
    return f"{module_of(value)}.{name}" if name else manual.files.scrubbed(str(value))


def _conditions(manual: Manual) -> list[str]:
    """The settings that some `ifconfig` names. No other is stored, since one may hold a secret."""
    if "sphinx.ext.ifconfig" not in manual.app.extensions:
        return []
    texts = (path.read_text("utf-8", "replace") for path in manual.found.values())
    lines = " ".join(line for text in texts for line in re.findall(r"ifconfig(?:::|\})(.*)", text))
    manual.files.take()
    return sorted(set(re.findall(r"\w+", lines)) & set(manual.config.values))


def _defined(manual: Manual, kind: str, native: list[str]) -> Iterator[tuple[str, str]]:
    """The name of each directive or role that an extension defines, with that extension's module."""
    tables: dict[str, dict[str, Any]] = {"": vars(directives if kind == "directives" else roles)[f"_{kind}"]}
    for domain in manual.env.domains.values():
        tables[f"{domain.name}:"] = getattr(domain, kind)
    for prefix, table in tables.items():
        for name, code in table.items():
            # `add_object_type` makes a class of Sphinx's own around the site's function.
            code = getattr(code, "parse_node", None) or code
            module = module_of(code)
            if name and not is_core(code) and not any(f"{module}.".startswith(f"{it}.") for it in native):
                yield (prefix.removeprefix("std:") + name).lower(), module


def _steps(manual: Manual) -> list[object]:
    """The handlers and classes of the extensions that work on whole pages or on the output."""
    registry = manual.app.registry
    classes = [*registry.get_transforms(), *registry.get_post_transforms(), type(manual.builder)]
    handlers = [handler for event in UNFOLLOWED_EVENTS for handler in manual.handlers(event)]
    return [*handlers, *(it for it in classes if not is_core(it))]


def _reworked(manual: Manual) -> set[str]:
    """The directives whose nodes a step of the project's own seems to work on."""
    named = {name for step in _steps(manual) if manual.is_own(module_of(step)) for name in _names(step)}
    return {directive for node in named & MAKERS.keys() for directive in MAKERS[node]}


def _unfollowed(manual: Manual, defining: set[str]) -> list[str]:
    """The modules that work on whole pages. `defining` are those that define directives or roles."""
    registry = manual.app.registry
    defining |= {module_of(domain) for domain in registry.domains.values()}
    themes = [f"{path}{os.sep}" for path in registry.html_themes.values()]
    found = set()
    # A converter of pictures serves other outputs.
    for step in (it for it in _steps(manual) if not hasattr(it, "conversion_rules")):
        module = module_of(step)
        name = next((it for it in manual.app.extensions if f"{module}.".startswith(f"{it}.")), module)
        if manual.is_own(module):
            is_followed = _names_own_node(step)
        else:
            # An installed extension that defines markup is taken to work on just that, and a theme on looks.
            home = getattr(sys.modules[name], "__path__", ["?"])[0]
            is_followed = any(it.startswith(home) for it in themes) or any(
                it.startswith(name) for it in defining
            )
        if not is_followed:
            found.add(name.replace("builtins", "conf.py"))
    return sorted(found)


def _names_own_node(step: object) -> bool:
    """Whether a function or class names a node of an extension's, and so is taken to work on just those."""

    def kinds(base: type) -> Iterator[type]:
        derived: list[type] = base.__subclasses__()
        for kind in derived:
            yield from (kind, *kinds(kind))

    used = _names(step)
    return any(kind.__name__ in used and not is_core(kind) for kind in kinds(nodes.Node))


def _names(step: object) -> set[str]:
    """The names in the code of a function or class, and in the functions of its module that it names."""

    def within(code: object) -> Iterator[str]:
        if isinstance(code, types.CodeType):
            yield from (*code.co_names, *(name for inner in code.co_consts for name in within(inner)))

    found: set[str] = set()
    pending = list(vars(step).values()) if isinstance(step, type) else [step]
    for function in pending:
        if isinstance(function, types.FunctionType) and module_of(function) == module_of(step):
            new = set(within(function.__code__)) - found
            found |= new
            pending += [function.__globals__.get(name) for name in new]
    return found


def _has_hook(manual: Manual, kind: str) -> bool:
    """Whether texts are rewritten: by a handler of the project's, or by an installed one that changes some page."""
    handlers = manual.handlers("source-read" if kind == "page" else "include-read")
    if not handlers or kind == "include" or any(manual.is_own(module_of(handler)) for handler in handlers):
        return bool(handlers)
    texts = {name: manual.found[name].read_text("utf-8-sig", "replace") for name in manual.found}
    changes = any(rewritten(manual, name, text) != text for name, text in texts.items())
    manual.files.take()
    return changes


def _generated(manual: Manual) -> Iterator[tuple[str, str]]:
    """Each text file that was written among the sources, and a page for each index of an extension's domain."""
    # autosummary leaves a stub alone that is already right, and conf.py may run another program to write pages.
    leftovers = [
        path
        for path in manual.found.values()
        if path.stat().st_mtime >= manual.started or STUB.search(path.read_bytes())
    ]
    yield from manual.files.generated_under(manual.folder, leftovers).items()
    manual.files.take()
    suffixes = (
        suffix for suffix, kind in manual.config.source_suffix.items() if kind in (None, "restructuredtext")
    )
    suffix = next(suffixes, ".rst")
    for name, index in domain_indices(manual).items():
        title = str(index.localname)
        yield (
            name + suffix,
            f":orphan:\n\n.. _{name}:\n\n{title}\n{'=' * 2 * len(title)}\n\n.. domain-index:: {name}\n",
        )


def _inventories(manual: Manual) -> Iterator[tuple[str, str, str | None]]:
    """The name and URL of each inventory, and if it was fetched, an objects.inv that is not compressed."""
    mapping = getattr(manual.config, "intersphinx_mapping", {})
    fetched = getattr(manual.env, "intersphinx_named_inventory", {})
    for name, (url, _) in sorted(entry for entry in mapping.values() if entry[0]):
        # A URL may hold a user's name and password.
        base = re.sub(r"//[^/@]*@", "//", url).rstrip("/") + "/"
        lines, project, version = [], "", ""
        for kind, objects in fetched.get(name, {}).items():
            for key, item in objects.items():
                fields = ("project_name", "project_version", "uri", "display_name")
                project, version, uri, title = (
                    item if isinstance(item, tuple) else (getattr(item, it) for it in fields)
                )
                uri = uri.removeprefix(base)
                short = uri.removesuffix(key) + "$" if uri.endswith(f"#{key}") else uri
                lines.append(f"{key} {kind} 1 {short} {title}\n")
        header = f"# Sphinx inventory version 2\n# Project: {project}\n# Version: {version}\n# The rest is plain text.\n"
        yield name, base, header + "".join(sorted(lines)) if name in fetched else None
