//! The one table of diagnostic codes. It drives `explain`, `[check]` levels and the manual's list.
//! A released code keeps its name and meaning.

use super::{Help, Severity, did_you_mean};

macro_rules! codes {
    ($($variant:ident $name:literal $level:ident $explanation:literal)*) => {
        /// The kind of a diagnostic.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Code { $($variant),* }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Code::$variant => $name),* }
            }

            /// `None` for a check that a site has to turn on.
            pub fn default_severity(self) -> Option<Severity> {
                match self { $(Code::$variant => $level),* }
            }

            /// Markdown: a sentence that says what is wrong, then how to fix it.
            pub fn explanation(self) -> &'static str {
                match self { $(Code::$variant => $explanation),* }
            }
        }
    };
}

const ERROR: Option<Severity> = Some(Severity::Error);
const WARNING: Option<Severity> = Some(Severity::Warning);
const OFF: Option<Severity> = None;

impl Code {
    pub fn named(name: &str) -> Option<Code> {
        Code::ALL.iter().copied().find(|code| code.name() == name)
    }

    /// The help for a name that is no code, if one is near it.
    pub fn suggestion(name: &str) -> Option<Help> {
        did_you_mean(name, Code::ALL.iter().map(|code| code.name()))
    }

    /// The code's default level, as `[check]` would write it.
    pub fn default_level(self) -> &'static str {
        self.default_severity().map_or("off", Severity::name)
    }

    /// Whether it ends the run, so that it has no level.
    pub fn is_fatal(self) -> bool {
        matches!(self, Code::Config | Code::Template | Code::BadBaseline)
    }

    /// The first sentence of the explanation.
    pub fn summary(self) -> &'static str {
        let explanation = self.explanation();
        explanation.find(". ").map_or(explanation, |end| &explanation[..=end])
    }
}

codes! {
    Config "config" ERROR
    "`site.toml` cannot be used. Fix the key or value shown. The run stops with status 2."
    Template "template" ERROR
    "A template of the theme does not parse or render. Fix the line shown. The run stops with status 2."
    UndecidedPublication "undecided-publication" ERROR
    "Another generator's settings decide what is published in a way that Bindery cannot follow, so what is in doubt \
     is not written. The help names the key of `site.toml` that settles it."
    Unreadable "unreadable" ERROR
    "A file cannot be read. Check its permissions, and that no symbolic link is dangling or forms a loop."
    NotUtf8 "not-utf8" ERROR
    "A text file is not UTF-8. Save it again as UTF-8."
    OutsideProject "outside-project" ERROR
    "An include, image or symbolic link leads out of the project or into `.git`. \
     If the folder is meant to be published, add it to `include-roots`."
    Limit "limit" ERROR
    "The input exceeds one of Bindery's limits, which the message names. Split it or flatten it."
    Internal "internal" ERROR
    "Bindery or a library failed on this file. The other files are still built. Please report it with the file."

    MissingInclude "missing-include" ERROR
    "An include names no file. Its path is relative to the file in which it is written."
    BadInclude "bad-include" ERROR
    "An include is malformed, or its lines lie past the end of the file. A named region survives edits better."
    UndefinedRegion "undefined-region" ERROR
    "An include names a region that the file does not have, or never closes. \
     Mark it with `ANCHOR: name` and `ANCHOR_END: name`, or `tag::name[]` and `end::name[]`."
    IncludeCycle "include-cycle" ERROR
    "A file includes itself, directly or through others. Remove one include of the chain shown."

    FrontMatter "front-matter" ERROR
    "A page's front matter is not valid YAML or TOML, or a key that Bindery reads has the wrong type."
    Syntax "syntax" WARNING
    "Markup is malformed, so the page may not show what was meant. The message says how it was read."
    Unsupported "unsupported" WARNING
    "Bindery cannot render this construct, and shows its source instead."
    OmittedHtml "omitted-html" WARNING
    "A page holds HTML, which this site leaves out, as Hugo does unless `unsafe` is set. Write it as Markdown, or \
     set `raw-html = true` under `[markdown]`."
    ForeignSyntax "foreign-syntax" WARNING
    "The markup or file is meant for another generator, so readers see its source. \
     Rewrite it, or put it in code if it is meant as text."
    UndefinedAttribute "undefined-attribute" WARNING
    "An attribute has no value. Set it in the document, in `[attributes]` or with `-a`, \
     or put a backslash before the brace."
    UnknownMacro "unknown-macro" WARNING
    "A macro, component, directive or role is neither built in nor defined in `site.toml`. It is shown as text."
    UnknownStyle "unknown-style" WARNING
    "A block has a style that Bindery does not know. It is shown as a block with no style."
    UnknownLanguage "unknown-language" WARNING
    "Listings name a language that has no grammar, so they have no colours. Fix the name, or add it to `[grammars]` \
     with the file of its grammar, another language, or `text`."
    SlowGrammar "slow-grammar" WARNING
    "A grammar of `[grammars]` would take too long on a listing, which is shown without colours. Rewrite the pattern \
     that the note names."
    BadMacro "bad-macro" ERROR
    "A template from `[macros]` failed on the arguments given here."
    BadExtension "bad-extension" ERROR
    "A preprocessor or an extension is set up wrongly, failed or ran out of time. The pages are built without it."
    ExtensionWarning "extension-warning" WARNING
    "The manual's own tool gave this warning when Bindery asked it for a call."
    StaleFreeze "stale-freeze" ERROR
    "A call, or a file that its answer depends on, has changed since `bindery freeze` ran. Run that again, and \
     commit `_freeze`."
    BadDiagram "bad-diagram" ERROR
    "A WaveDrom, bytefield or Graphviz description is malformed. Its source is shown in place of the picture."
    DiagramWidth "diagram-width" WARNING
    "The fields of a register diagram do not add up to its stated width. It is still drawn."
    BadMath "bad-math" WARNING
    "A formula cannot be turned into MathML. Its source is shown instead."
    BadBibliography "bad-bibliography" ERROR
    "The BibTeX file is missing or malformed. `bibtex-file` names it."
    UndefinedCitation "undefined-citation" ERROR
    "A citation names a key that the BibTeX file does not have."
    UndefinedFootnote "undefined-footnote" ERROR
    "A footnote is referred to but has no text."
    UnusedFootnote "unused-footnote" WARNING
    "A footnote has text but nothing refers to it. It is still shown at the foot of the page."
    UndefinedLabel "undefined-label" WARNING
    "A Markdown link such as `[text][label]` has no `[label]: URL` definition, so readers see the brackets."

    UndefinedLink "undefined-link" ERROR
    "A link or image leads to no page or file. If another server answers at that path, \
     add it to `external-paths`."
    OutsideLink "outside-link" WARNING
    "In an imported site, links point above the site's root, so they are kept and not checked. If a site is \
     published there, add it to `external-paths`."
    UndefinedAnchor "undefined-anchor" ERROR
    "A link or cross-reference names an id that its page does not have. Rewording a heading changes its id."
    DuplicateId "duplicate-id" WARNING
    "One document defines an id twice. Links lead to the first."
    DuplicatePage "duplicate-page" ERROR
    "Two sources would be published at one URL. Rename or exclude one."
    BadRedirect "bad-redirect" ERROR
    "A redirect leads nowhere, forms a loop, or starts from a page or anchor that still exists."
    LostUrl "lost-url" ERROR
    "A page or anchor listed in the `--published` file is gone. Restore it or add it to `[redirects]`."
    OrphanPage "orphan-page" OFF
    "No other page links to this one, and `SUMMARY.md` does not list it."
    UnusedImage "unused-image" OFF
    "No page shows or links to this image."
    DeadUrl "dead-url" ERROR
    "With `--online`: the server says that an external link is gone."
    UncheckedUrl "unchecked-url" WARNING
    "With `--online`: an external link could not be checked, as after a time-out, a 429 or at a private \
     address. It may still work."

    BadSymbolSource "bad-symbol-source" ERROR
    "A file named in `[[symbols]]` is missing or malformed, or the program that reads it failed."
    UndefinedSymbol "undefined-symbol" ERROR
    "A symbol link names nothing that a symbol source or page defines. \
     For brackets that are plain text, write `\\[` and `\\]`."
    AmbiguousSymbol "ambiguous-symbol" ERROR
    "A symbol link fits several symbols. Write more of the name, or pick a source with `sym:SOURCE:NAME`."
    DuplicateSymbol "duplicate-symbol" WARNING
    "Two places define one symbol. Links lead to the first."
    UnusedProse "unused-prose" WARNING
    "A file in a symbol source's `prose` folder matches no instruction or flag, so no page shows it."
    UnknownSymbolUrl "unknown-symbol-url" WARNING
    "A URL under a symbol source's `url` names a package or symbol that the source does not list."
    WrongEncoding "wrong-encoding" ERROR
    "In a listing marked `isa=NAME`, a machine word is not the instruction printed beside it."
    UnknownOption "unknown-option" ERROR
    "A listing passes a flag that its program does not have, or a page defines one. \
     The program's `[[symbols]]` source lists its flags."
    UndocumentedSymbol "undocumented-symbol" WARNING
    "With `coverage = true`: no written page defines or mentions this symbol. A code span is enough."
    FailedExample "failed-example" ERROR
    "With `bindery test`: the tool rejected a listing, ran out of time, or accepted one marked to fail. \
     Or a session shows output that its program does not print."

    DuplicateLabel "duplicate-label" ERROR
    "Two fragments of one release note define the same link label."
    MissingNote "missing-note" ERROR
    "An API addition has no release note, or its note has no full sentence. With `since`: the notes do not link \
     to a symbol that came, went or changed."
    UnfinishedNote "unfinished-note" WARNING
    "A release note still says TODO."

    MissingProgram "missing-program" WARNING
    "A diagram needs a program that is not installed or may not run, so its source is shown instead. The \
     help says how to install it."
    NotExported "not-exported" WARNING
    "With `bindery export`: the format cannot hold this content, such as a video or an image on another \
     server. The message says what is shown instead."
    MissingGlyph "missing-glyph" WARNING
    "No font has this character, so the PDF shows an empty box. Install a font that has it, or put one in \
     the folder that `fonts` in `[pdf]` names."
    BadExport "bad-export" ERROR
    "An export cannot be made: an image is damaged, Typst rejected what is written here, or a man page has no \
     valid name or section."

    LostPage "lost-page" ERROR
    "With `bindery compare`: the old site has a page at a URL where this one has none. Restore it or add it to `[redirects]`."
    LostId "lost-id" ERROR
    "With `bindery compare`: the old page has an id that this one lacks, so links to it from elsewhere would break."
    LostText "lost-text" ERROR
    "With `bindery compare`: a passage of the old page is missing from this one, or has other words."
    LostLink "lost-link" ERROR
    "With `bindery compare`: a link of the old page is missing from this one, or leads to another place."
    LostImage "lost-image" ERROR
    "With `bindery compare`: the old page shows an image that this one does not."
    LostHighlighting "lost-highlighting" ERROR
    "With `bindery compare`: a listing was highlighted and is now plain. Name a language that Bindery knows."
    ChangedOrder "changed-order" ERROR
    "With `bindery compare`: another page comes next than in the old site, or a page's passages are in another order."
    ShownMarkup "shown-markup" ERROR
    "With `bindery compare`: readers would see source markup that the old page does not show."
    ExtraFile "extra-file" ERROR
    "With `bindery compare`: only this site would publish the page or file. If it is private, add it to `exclude`."
    ExtraText "extra-text" ERROR
    "With `bindery compare`: only this site would show the passage. It may be a draft or a comment that the old generator left out."
    MendedMarkup "mended-markup" WARNING
    "With `bindery compare`: the old page showed markup as text, and this site renders it."
    ThemeText "theme-text" WARNING
    "With `bindery compare`: several old pages have a few words above or below their content that no source holds, such as a reading time. This site does not show them."
    UnknownAllowance "unknown-code" WARNING
    "A `bindery-allow` comment names no diagnostic code, so it has no effect. A reason goes after a colon."
    BadBaseline "bad-baseline" ERROR
    "The `--baseline` file is damaged, is not a baseline, or has a later format. The run stops with status 2."
    StaleBaseline "stale-baseline" WARNING
    "The baseline lists an error that has been fixed. Remove the entry, or run `--write-baseline` again."
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_has_the_same_table() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../content/checking/codes.md");
        let page = std::fs::read_to_string(path).unwrap();
        let written: Vec<&str> = page.lines().filter(|line| line.starts_with("| `")).collect();
        let row = |code: &Code| {
            format!("| `{}` | {} | {} |", code.name(), code.default_level(), code.explanation())
        };
        for (index, row) in Code::ALL.iter().map(row).enumerate() {
            assert!(written.get(index) == Some(&&*row), "row {} of {path} must be:\n{row}", index + 1);
        }
        assert_eq!(written.len(), Code::ALL.len());
    }
}
