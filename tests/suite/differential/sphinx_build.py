"""Build each Sphinx site that is named into the folder `theirs` beside it, in one process."""

import sys
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.docutils import docutils_namespace, patch_docutils


def build(root: Path) -> None:
    out = root.parent / "theirs"
    # MyST adds its ending to the default itself, where the next site would find it.
    Config.config_values["source_suffix"].default.pop(".md", None)
    with patch_docutils(root), docutils_namespace():
        Sphinx(
            root, root, out, root.parent / "trees", "html", status=None, warning=None
        ).build()
    # Sphinx indexes some words that no page shows, such as those of a hidden todo.
    (out / "searchindex.js").unlink()


for name in sys.argv[1:]:
    build(Path(name))
