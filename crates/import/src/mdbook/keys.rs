//! What Bindery does with each key that mdBook documents, and with those that it has retired. It has no front matter.

use crate::keys::{Class, Keys};

pub const SETTINGS: Keys = Keys(&[
    (
        Class::Read,
        "book.title book.description book.language book.src build.build-dir build.use-default-preprocessors
         preprocessor output.html.theme output.html.smart-punctuation output.html.mathjax-support
         output.html.additional-css output.html.additional-js output.html.code.hidelines output.html.print.enable
         output.html.no-section-label output.html.site-url output.html.cname output.html.edit-url-template
         output.html.redirect output.html.search.enable output.html.search.chapter",
    ),
    (
        Class::Looks,
        "book.authors book.text-direction build.create-missing build.extra-watch-dirs rust.edition
         output.html.default-theme output.html.preferred-dark-theme output.html.fold.enable output.html.fold.level
         output.html.playground output.html.print.page-break output.html.git-repository-url
         output.html.git-repository-icon output.html.live-reload-endpoint output.html.hash-files
         output.html.sidebar-header-nav output.html.search.limit-results output.html.search.teaser-word-count
         output.html.search.use-boolean-and output.html.search.boost-title output.html.search.boost-hierarchy
         output.html.search.boost-paragraph output.html.search.expand output.html.search.heading-split-level
         output.html.search.copy-js",
    ),
    // Older releases had these.
    (Class::Read, "title description language source output.html.curly-quotes output.html.destination"),
    (
        Class::Looks,
        "author authors book.author book.multilingual output.html.copy-fonts output.html.google-analytics
         output.html.livereload-url output.html.playpen",
    ),
    (Class::Content("listings cannot be edited or run"), "output.html.playground.editable output.html.playpen.editable"),
    (Class::Content("that syntax stays switched on"), "output.html.definition-lists=true output.html.admonitions=true"),
    (Class::Content("the page for a missing URL is Bindery's own"), "output.html.input-404=404.md"),
]);
