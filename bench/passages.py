"""What a reader gets from a page, in one notation for Bindery's HTML and Asciidoctor's."""

import re
from dataclasses import dataclass
from html.parser import HTMLParser

BLOCKS = {"p", "div", "pre", "section", "figure", "figcaption", "blockquote", "aside", "footer", "hr"}
BLOCKS |= {"ul", "ol", "dl", "li", "dt", "dd", "table", "tr", "td", "th", "caption", "details", "summary"}
BLOCKS |= {"h1", "h2", "h3", "h4", "h5", "h6"}
VOID = {"br", "hr", "img", "input", "col", "meta", "link", "wbr", "source"}
SPANS = {"strong", "em", "code", "mark", "sub", "sup", "kbd"}
# Contents lists, footnote marks, callouts and pictures differ by design.
UNSEEN_TAGS = {"script", "style", "math", "svg", "nav", "video", "audio"}
UNSEEN_CLASSES = {"toc", "contents", "byline", "permalink", "conum", "tab-label"}
UNSEEN_CLASSES |= {"footnote", "footnoteref", "footnote-mark"}
# Asciidoctor leaves a formula's source for a script to set.
FORMULA = re.compile(r"\\\$.*?\\\$|\\\(.*?\\\)|\\\[.*?\\\]", re.DOTALL)
OWN_ID = re.compile(r"_footnote|_indexterm|fn(ref)?:|(footnotes|preamble|toc|toctitle)$")
# Asciidoctor sets these with tables or lists of its own.
LAYOUTS = {"admonitionblock", "hdlist", "qlist"}
CONTAINERS = {
    "admonitionblock": "admonition",
    "admonition": "admonition",
    "exampleblock": "example",
    "example": "example",
    "sidebarblock": "sidebar",
    "sidebar": "sidebar",
}


@dataclass
class Element:
    tag: str
    classes: set[str]
    is_seen: bool
    # What it adds to the place of the passages within it, such as "li".
    container: str = ""
    closer: str = ""


class Reading(HTMLParser):
    """The ids and passages of `<main>`. A passage is a block's text, led by the blocks around it.

    With `markup`, a passage also shows its emphasis, outside links, images and place.
    """

    def __init__(self, html: str, markup: bool) -> None:
        super().__init__()
        self.ids: set[str] = set()
        self.passages: list[str] = []
        self._markup = markup
        self._open = [Element("", set(), is_seen=False)]
        self._text = ""
        self.feed(html)
        self._end_passage()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value or "" for name, value in attrs}
        classes = set(values.get("class", "").split())
        is_seen = tag == "main" or self._open[-1].is_seen
        if is_seen and tag != "main" and values.get("id") and not OWN_ID.match(values["id"]):
            self.ids.add(values["id"])
        if tag in UNSEEN_TAGS or classes & UNSEEN_CLASSES:
            is_seen = False
        if tag in BLOCKS:
            self._end_passage()
        element = Element(tag, classes, is_seen, self._container(tag, classes, values))
        if is_seen and tag == "br":
            self._text += "<br> " if self._markup else " "
        elif is_seen and self._markup:
            self._mark(element, values)
        if tag not in VOID:
            self._open.append(element)

    def handle_endtag(self, tag: str) -> None:
        while any(element.tag == tag for element in self._open):
            if self._open[-1].tag in BLOCKS:
                self._end_passage()
            element = self._open.pop()
            self._text += element.closer
            if element.tag == tag:
                return

    def handle_data(self, data: str) -> None:
        if self._open[-1].is_seen:
            self._text += data

    def _mark(self, element: Element, values: dict[str, str]) -> None:
        href = values.get("href", "")
        if element.tag in SPANS and not (element.tag == "code" and self._open[-1].tag == "pre"):
            self._text += f"<{element.tag}>"
            element.closer = f"</{element.tag}>"
        elif element.tag == "a" and re.match(r"https?:|mailto:", href):
            self._text += f"<a {href}>"
            element.closer = "</a>"
        elif element.tag == "img":
            self._text += f"<img {values.get('alt', '')}>"

    def _container(self, tag: str, classes: set[str], values: dict[str, str]) -> str:
        if tag in ("td", "th"):
            table = max((at for at, outer in enumerate(self._open) if outer.tag == "table"), default=1)
            if self._open[table - 1].classes & LAYOUTS:
                return "dt" if "hdlist1" in classes else "dd" if "hdlist2" in classes else ""
            return tag + "".join(
                f" {name}={values[name]}" for name in ("colspan", "rowspan") if name in values
            )
        if tag in ("ul", "ol", "dt", "dd") or tag == "pre" and "content" not in classes:
            return tag
        return next((CONTAINERS[name] for name in sorted(classes) if name in CONTAINERS), "")

    def _end_passage(self) -> None:
        text, self._text = self._text.replace("\u200b", ""), ""
        if any(element.tag == "pre" and "content" not in element.classes for element in self._open):
            text = "\n".join(line.rstrip() for line in text.strip("\n").split("\n"))
        else:
            text = " ".join(FORMULA.sub("", text).lstrip("✓❏").split())
        if any("footnotes" in element.classes for element in self._open):
            self.passages.extend([re.sub(r"^\d+\. ", "", text)] if text else [])
        elif text:
            place = "/".join(element.container for element in self._open if element.container)
            self.passages.append(f"{place}: {text}" if place and self._markup else text)
