//! Every key that Antora documents for a playbook and for a component's descriptor.

use crate::keys::Class::{Content, Looks, Read};
use crate::keys::Keys;

pub const PLAYBOOK: Keys = Keys(&[
    (
        Read,
        "antora.extensions site.start_page site.title site.url asciidoc.attributes asciidoc.extensions
        content.branches content.worktrees content.edit_url urls.html_extension_style
        content.sources.url content.sources.start_path content.sources.start_paths content.sources.branches
        content.sources.worktrees content.sources.edit_url",
    ),
    (
        Looks,
        "site.keys content.sources.remote asciidoc.sourcemap ui git network runtime output
        urls.latest_version_segment_strategy",
    ),
    (Content("only the files on disk are built"), "content.tags content.sources.tags"),
    (Content("the version is the one in `antora.yml`"), "content.sources.version"),
    (Content("what it adds is missing"), "antora.generator=@antora/site-generator"),
    (Content("no `robots.txt` is written"), "site.robots=allow"),
    (Content("each old URL gets a page that redirects"), "urls.redirect_facility=static"),
    (
        Content("`base-url` ends in the version itself"),
        "urls.latest_version_segment urls.latest_prerelease_version_segment",
    ),
]);

pub const DESCRIPTOR: Keys = Keys(&[
    (Read, "name title version display_version start_page nav asciidoc.attributes"),
    (Looks, "prerelease"),
    (Content("what that extension generates is missing"), "ext.*"),
]);
