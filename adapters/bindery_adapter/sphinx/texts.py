"""The questions that are about one text alone: a page or an included file to rewrite, or a listing to colour."""

from __future__ import annotations

import itertools
from functools import partial
from pathlib import Path

from pygments.token import string_to_tokentype

from ..channel import Reply
from ..hooks import Hooks
from .manual import Manual, Question

# Each kind of token that Pygments has, with TextMate's scope for it. A token takes that of its nearest kind.
SCOPES = {
    string_to_tokentype(kind): scope
    for scope, kinds in {
        "": "Token Name.Variable.Instance",
        "comment": "Comment",
        "constant": "Literal Name.Constant Keyword.Constant",
        "constant.character.escape": "String.Escape String.Interpol String.Regex Name.Entity",
        "entity.name": "Name.Class Name.Exception Name.Namespace Keyword.Type",
        "entity.name.function": "Name.Function Name.Builtin",
        "entity.name.label": "Name.Label",
        "keyword": "Keyword Operator.Word Name.Tag",
        "keyword.operator": "Operator",
        "markup.bold": "Generic.Strong",
        "markup.deleted": "Generic.Deleted Generic.Error",
        "markup.heading": "Generic.Heading Generic.Subheading",
        "markup.inserted": "Generic.Inserted",
        "markup.italic": "Generic.Emph",
        "markup.output": "Generic.Output Generic.Traceback",
        "markup.prompt": "Generic.Prompt",
        "meta.annotation": "Name.Decorator Name.Attribute Comment.Preproc",
        "string": "String",
        "variable": "Name.Variable Name.Builtin.Pseudo",
    }.items()
    for kind in kinds.split()
}


def answer(manual: Manual, hooks: Hooks, number: int, question: Question) -> Reply:
    manual.channel.working_on(number)
    docname, text = manual.docname(question["page"]), question["input"] or ""
    reply: Reply = {}
    manual.is_in_call = True
    try:
        if question["kind"] == "listing":
            changed = _tokens(manual, question["call"], text)
        else:
            rewrite = partial(rewritten, manual, docname or "", included=question["call"])
            changed = hooks.run(question["page"], question["call"], rewrite, text) if docname else text
        if changed != text:
            reply["text"] = manual.files.scrubbed(changed)
    except Exception as error:
        reply["error"] = manual.files.scrubbed(manual.channel.describe(error))
    manual.is_in_call = False
    reply["depends"] = manual.files.take()
    return reply


def rewritten(manual: Manual, docname: str, text: str, included: str = "") -> str:
    """The text of a document, or of the file `included` in it, as the extensions leave it."""
    manual.env.prepare_settings(docname)
    texts = [text]
    for handler in manual.handlers("include-read" if included else "source-read"):
        handler(manual.app, *([Path(included)] if included else []), docname, texts)
    return texts[0]


def _tokens(manual: Manual, language: str, code: str) -> str:
    """A word for each token: its scope and a colon if it has one, and its length in bytes. With no lexer, the code."""
    options = manual.config.highlight_options.get(language, {})
    highlighter = manual.builder.highlighter  # type: ignore[attr-defined]
    lexer = highlighter.get_lexer(code, language, options, force=True)
    tokens = [(kind, text) for _, kind, text in lexer.get_tokens_unprocessed(code)]
    if type(lexer).__name__ == "TextLexer" or "".join(text for _, text in tokens) != code:
        return code
    scoped = [
        (next(SCOPES[it] for it in reversed(kind.split()) if it in SCOPES), text) for kind, text in tokens
    ]
    words = []
    for scope, run in itertools.groupby(scoped, key=lambda token: token[0]):
        length = sum(len(text.encode()) for _, text in run)
        words.append(f"{scope}:{length}" if scope else str(length))
    return " ".join(words)
