"""Build each MkDocs site that is named into the folder `theirs` beside it. With none, list the documented keys."""

import importlib
import json
import logging
import os
import pkgutil
import sys
import tempfile
from pathlib import Path

import jinja2
import material.plugins
from material.plugins.blog.structure.config import PostConfig
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.config.base import Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files


def keys(config: type[Config]) -> list[str]:
    return [
        name
        for name, _ in config._schema
        if name not in ("config_file_path", "mdx_configs")
    ]


def documented_keys() -> dict[str, object]:
    plugins = {}
    for plugin in pkgutil.iter_modules(material.plugins.__path__):
        module = importlib.import_module(f"material.plugins.{plugin.name}.config")
        plugins[plugin.name] = keys(
            getattr(module, f"{plugin.name.capitalize()}Config")
        )
    return {
        "settings": keys(MkDocsConfig),
        "plugins": plugins,
        "front matter": keys(PostConfig),
    }


def build_all(sites: list[str], cache: str) -> None:
    """Material's own scripts and templates are the same in every site, and would take most of the time."""
    add_theme_files = Files.add_files_from_theme
    theme = str(Path(material.__path__[0], "templates"))

    def add_own_theme_files(
        files: Files, env: jinja2.Environment, config: MkDocsConfig
    ) -> None:
        env.bytecode_cache = jinja2.FileSystemBytecodeCache(cache)
        env.loader = jinja2.FileSystemLoader(
            [folder for folder in config.theme.dirs if folder != theme]
        )
        add_theme_files(files, env, config)
        env.loader = jinja2.FileSystemLoader(config.theme.dirs)

    setattr(Files, "add_files_from_theme", add_own_theme_files)  # noqa: B010
    logging.disable(logging.WARNING)
    for site in sites:
        os.chdir(site)
        config = load_config("mkdocs.yml", site_dir=str(Path(site).parent / "theirs"))
        config.plugins.on_startup(command="build", dirty=False)
        build(config)
        # MkDocs would keep some plugins, and their state, for the next site.
        vars(dict(MkDocsConfig._schema)["plugins"])["plugin_cache"].clear()


if __name__ == "__main__":
    if sys.argv[1:]:
        with tempfile.TemporaryDirectory() as folder:
            build_all(sys.argv[1:], folder)
    else:
        print(json.dumps(documented_keys()))
