//! Every key that MkDocs and Material's plugins document, and the other plugins that Bindery knows.

use crate::keys::Class::{Content, Looks, Read};
use crate::keys::Keys;

pub const SETTINGS: Keys = Keys(&[
    (
        Read,
        "INHERIT site_name site_url site_description repo_url edit_uri edit_uri_template nav pages docs_dir site_dir
        exclude_docs draft_docs not_in_nav use_directory_urls theme extra_css extra_templates markdown_extensions
        plugins hooks",
    ),
    (
        Looks,
        "site_author copyright repo_name google_analytics extra extra_javascript dev_addr strict validation watch
        remote_branch remote_name",
    ),
]);

pub const FRONT_MATTER: Keys = Keys(&[
    (Read, "title description tags search.exclude date draft slug categories pin readtime"),
    (Looks, "template hide icon status subtitle author authors comments social search.boost"),
    (Content("the page does not list them"), "links"),
]);

/// The options of each plugin that Bindery follows. Every plugin has `enabled` too.
pub const PLUGINS: &[(&str, Keys)] = &[
    ("blog", BLOG),
    ("tags", TAGS),
    ("meta", Keys(&[(Read, "meta_file")])),
    ("group", Keys(&[(Read, "plugins")])),
    ("offline", Keys(&[])),
    ("exclude", Keys(&[(Read, "glob regex")])),
    ("redirects", Keys(&[(Read, "redirect_maps")])),
    (
        "exclude-search",
        Keys(&[
            (Read, "exclude exclude_unreferenced"),
            (Looks, "exclude_tags"),
            (Content("search leaves these sections out too"), "ignore"),
        ]),
    ),
    ("literate-nav", Keys(&[(Read, "nav_file implicit_index"), (Looks, "markdown_extensions tab_length")])),
    (
        "awesome-pages",
        Keys(&[
            (Read, "filename collapse_single_pages order sort_type order_by ignore_case"),
            (Looks, "strict"),
        ]),
    ),
    ("awesome-nav", Keys(&[(Read, "filename"), (Looks, "logs")])),
];

/// The plugins that leave the pages' content alone whatever their options, or whose work Bindery always does.
pub const HARMLESS_PLUGINS: &str = "search social optimize privacy typeset info mike glightbox git-revision-date
    git-revision-date-localized git-authors git-committers section-index open-in-new-tab htmlproofer mermaid2 with-pdf
    rss llmstxt callouts code-validator";

const BLOG: Keys = Keys(&[
    (
        Read,
        "blog_dir post_dir post_url_format post_url_date_format post_url_max_categories post_excerpt_separator
        post_readtime post_readtime_words_per_minute archive archive_url_format archive_url_date_format categories
        categories_url_format pagination pagination_per_page pagination_url_format draft draft_if_future_date",
    ),
    (
        Looks,
        "blog_toc post_date_format post_excerpt post_excerpt_max_authors post_excerpt_max_categories archive_name
        archive_date_format archive_toc categories_name categories_sort_by categories_sort_reverse categories_allowed
        categories_toc authors authors_file authors_profiles_name authors_profiles_url_format authors_profiles_toc
        authors_profiles_pagination authors_profiles_pagination_per_page pagination_format pagination_template
        pagination_if_single_page pagination_keep_content draft_on_serve",
    ),
    (
        Content("URLs may differ"),
        "post_slugify post_slugify_separator=- categories_slugify categories_slugify_separator=-",
    ),
    (
        Content("every list has as many posts on a page"),
        "archive_pagination=true archive_pagination_per_page categories_pagination=true categories_pagination_per_page",
    ),
    (Content("authors have no pages"), "authors_profiles"),
]);

const TAGS: Keys = Keys(&[
    (
        Read,
        "filters tags_file tags_name_property listings listings_map listings_directive shadow shadow_tags
        shadow_tags_prefix shadow_tags_suffix export_only",
    ),
    (
        Looks,
        "tags tags_allowed tags_name_variable tags_sort_by tags_sort_reverse tags_compare tags_compare_reverse
        tags_pages_compare tags_pages_compare_reverse tags_hierarchy_separator listings_sort_by listings_sort_reverse
        listings_tags_sort_by listings_tags_sort_reverse listings_layout listings_toc shadow_on_serve export
        export_file",
    ),
    (Content("the ids of tags may differ"), "tags_slugify tags_slugify_separator=- tags_slugify_format=tag:{slug}"),
    (Content("tags are listed side by side"), "tags_hierarchy"),
    (Content("these pages list no tags"), "tags_extra_files"),
]);
