"""The same Markdown pages, laid out as a site for each generator."""

import json
import re
import shutil
from pathlib import Path

HUGO_CONFIG = """\
baseURL = "/"
disableKinds = ["rss", "sitemap", "taxonomy", "term"]
[markup.goldmark.renderer]
unsafe = true
[markup.highlight]
noClasses = false
"""

# The least that a manual needs: the pages beside this one, an outline and the text.
HUGO_PAGE = """\
<!doctype html>
<html><head><meta charset="utf-8"><title>{{ .Title }}</title></head><body>
<ul>{{ range .CurrentSection.RegularPages }}<li><a href="{{ .RelPermalink }}">{{ .Title }}</a>{{ end }}</ul>
{{ .TableOfContents }}<main>{{ .Content }}</main>
</body></html>
"""

FENCE = re.compile(r"([ >]*)(```+|~~~+)\s*([^`,\s]*)[^`]*")


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def portable(text: str, copy: int) -> str:
    """Return a page that every generator reads alike, and that no cache can share with another copy."""
    lines = []
    opening = ""
    for line in re.sub(r"\{([{%])", r"{ \1", text).splitlines():
        fence = FENCE.fullmatch(line)
        if fence and not opening:
            opening = fence[2]
            line = fence[1] + opening + fence[3].lower()
        elif fence and fence[2].startswith(opening) and not fence[3]:
            opening = ""
            lines.append(f"{fence[1]}// {copy}")
        lines.append(line)
    return "\n".join([*lines, "", f"This is copy {copy}.", ""])


def lay_out(pages: Path, out: Path, copies: int) -> int:
    """Write `bindery/`, `hugo/` and `mdbook/` under `out`, and return the number of pages in each."""
    contents = [out / "bindery/content", out / "hugo/content", out / "mdbook/src"]
    bindery, hugo, mdbook = contents
    summary = ["# Summary", ""]
    files = sorted(path for path in pages.rglob("*") if path.is_file() and path.name != "SUMMARY.md")
    for copy in range(copies):
        for source in files:
            name = Path(f"c{copy}") / source.relative_to(pages)
            if source.suffix != ".md":
                for content in contents:
                    (content / name).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(source, content / name)
                continue
            text = portable(source.read_text(encoding="utf-8"), copy)
            write(bindery / name, text)
            write(mdbook / name, text)
            summary.append(f"- [Page {len(summary)}](<{name.as_posix()}>)")
            # The suffix keeps `index.md`, and a page named like a folder, from claiming the folder's URL.
            write(hugo / name.with_stem(f"{name.stem}-p"), json.dumps({"title": name.stem}) + "\n" + text)
    for folder in [hugo, *(path for path in hugo.rglob("*") if path.is_dir())]:
        write(folder / "_index.md", json.dumps({"title": folder.name}) + "\n")
    write(out / "hugo/hugo.toml", HUGO_CONFIG)
    for layout in ("single", "list"):
        write(out / f"hugo/layouts/{layout}.html", HUGO_PAGE)
    write(out / "mdbook/book.toml", "[output.html.print]\nenable = false\n")
    write(mdbook / "SUMMARY.md", "\n".join(summary) + "\n")
    return len(summary) - 2
