//! Every key that Sphinx, its built-in extensions and MyST document.

use crate::keys::Class::{Content, Looks, Read};
use crate::keys::Keys;

const AS_BY_DEFAULT: &str = "Markdown is read as MyST reads it by default";

/// The keys of `conf.py`. Any other variable there is the file's own, or an extension's.
pub const SETTINGS: Keys = Keys(&[
    (
        Read,
        "copyright project_copyright html_show_copyright numfig_secnum_depth myst_heading_slug_func \
         extensions project version release today language locale_dirs master_doc root_doc source_suffix \
         exclude_patterns include_patterns default_role show_authors highlight_language templates_path \
         rst_epilog rst_prolog primary_domain manpages_url numfig numfig_format smartquotes html_logo \
         html_favicon html_static_path html_extra_path html_file_suffix html_link_suffix html_baseurl \
         html_use_index gettext_compact man_pages autosectionlabel_prefix_document extlinks \
         html_last_updated_fmt toc_object_entries redirects rediraffe_redirects \
         intersphinx_mapping todo_include_todos myst_enable_extensions myst_url_schemes \
         myst_title_to_header myst_substitutions author latex_documents latex_logo latex_appendices \
         latex_show_pagerefs latex_elements autosectionlabel_maxdepth",
    ),
    (Content("the fuzzy translations are not used"), "gettext_allow_fuzzy_translations"),
    (Content("only paragraphs, titles and terms are translated"), "gettext_additional_targets"),
    (
        Content("a picture's translation is looked for as `NAME.LANGUAGE.EXTENSION`"),
        "figure_language_filename={root}.{language}{ext}",
    ),
    (Content("the pages that it makes from templates are left out"), "html_additional_pages"),
    (
        Content("names are shown as Sphinx shows them by default"),
        "add_function_parentheses=true add_module_names=true strip_signature_backslash toc_object_entries_show_parents=domain \
         python_use_unqualified_type_names python_display_short_literal_types option_emphasise_placeholders",
    ),
    (
        Content("numbers are given as Sphinx gives them by default"),
        "math_number_all math_eqref_format math_numfig=true math_numsep=.",
    ),
    (Content("the flags are left out"), "trim_doctest_flags=true"),
    (Content("a name that starts with this project's own is not found"), "intersphinx_resolve_self"),
    (
        Content(AS_BY_DEFAULT),
        "myst_commonmark_only myst_gfm_only myst_disable_syntax myst_all_links_external \
         myst_fence_as_directive myst_sub_delimiters myst_dmath_allow_labels=true \
         myst_dmath_allow_space=true myst_dmath_allow_digits=true myst_dmath_double_inline \
         myst_strikethrough_single_tilde myst_colon_fence_exact_match",
    ),
    (Content("its tags are left out"), "myst_html_meta"),
    (
        Looks,
        "today_fmt translation_progress_classes source_encoding \
         trim_footnote_reference_space pygments_style \
         highlight_options template_bridge keep_warnings suppress_warnings show_warning_types \
         modindex_common_prefix needs_sphinx needs_extensions nitpicky nitpick_ignore \
         nitpick_ignore_regex maximum_signature_line_length tls_verify tls_cacerts user_agent \
         smartquotes_action smartquotes_excludes html_theme html_theme_path html_theme_options html_title \
         html_short_title html_style html_css_files html_js_files \
         html_last_updated_use_utc html_sidebars html_domain_indices html_permalinks html_permalinks_icon \
         html_split_index html_copy_source html_show_sourcelink html_sourcelink_suffix html_use_opensearch \
         html_show_search_summary html_show_sphinx html_context html_output_encoding \
         html_compact_lists html_secnumber_suffix html_search_language html_search_options \
         html_search_scorer html_scaled_image_link html_codeblock_linenos_style html_math_renderer \
         html4_writer mathjax_path mathjax_options mathjax_inline mathjax_display mathjax_config \
         mathjax2_config mathjax3_config mathjax4_config mathjax_config_path c_id_attributes \
         c_paren_attributes c_extra_keywords c_maximum_signature_line_length cpp_index_common_prefix \
         cpp_id_attributes cpp_paren_attributes cpp_maximum_signature_line_length cpp_debug_lookup \
         cpp_debug_show_tree javascript_maximum_signature_line_length \
         javascript_trailing_comma_in_multi_line_signatures python_maximum_signature_line_length \
         python_trailing_comma_in_multi_line_signatures extlinks_detect_hardcoded_links graphviz_dot \
         graphviz_dot_args graphviz_output_format image_converter image_converter_args imgmath_image_format \
         imgmath_dvipng imgmath_dvisvgm imgmath_latex imgmath_use_preview imgmath_dvipng_args \
         imgmath_dvisvgm_args imgmath_latex_args imgmath_latex_preamble imgmath_add_tooltips \
         imgmath_font_size imgmath_embed intersphinx_cache_limit intersphinx_timeout \
         intersphinx_disabled_reftypes linkcode_resolve todo_link_only todo_emit_warnings viewcode_import \
         viewcode_enable_epub viewcode_follow_imported_members viewcode_line_numbers \
         myst_links_external_new_tab myst_ref_domains myst_number_code_blocks myst_heading_anchors \
         myst_heading_anchors_html_ids myst_footnote_sort myst_footnote_transition myst_words_per_minute \
         myst_linkify_fuzzy_links myst_update_mathjax myst_mathjax_classes myst_enable_checkboxes",
    ),
    // These steer other builders than that of HTML.
    (
        Looks,
        "epub_basename epub_version epub_theme epub_theme_options epub_title epub_author epub_language \
         epub_publisher epub_copyright epub_identifier epub_scheme epub_uid epub_cover epub_guide \
         epub_pre_files epub_post_files epub_css_files epub_exclude_files epub_tocdepth epub_tocdup \
         epub_tocscope epub_fix_images epub_max_image_width epub_show_urls epub_use_index epub_description \
         epub_contributor epub_writing_mode gettext_location gettext_uuid gettext_auto_build \
         gettext_last_translator gettext_language_team latex_engine \
         latex_use_latex_multicolumn latex_use_xindy latex_toplevel_sectioning \
         latex_domain_indices latex_show_urls latex_additional_files \
         latex_table_style latex_theme latex_theme_options latex_theme_path latex_docclass linkcheck_ignore \
         linkcheck_exclude_documents linkcheck_allowed_redirects linkcheck_auth linkcheck_request_headers \
         linkcheck_retries linkcheck_timeout linkcheck_workers linkcheck_anchors linkcheck_anchors_ignore \
         linkcheck_anchors_ignore_for_url linkcheck_rate_limit_timeout linkcheck_allow_unauthorized \
         linkcheck_report_timeouts_as_broken linkcheck_case_insensitive_urls man_show_urls \
         man_make_section_directory singlehtml_sidebars texinfo_documents texinfo_appendices \
         texinfo_elements texinfo_domain_indices texinfo_show_urls texinfo_no_detailmenu \
         texinfo_cross_references text_sectionchars text_newlines text_add_secnumbers text_secnumber_suffix \
         xml_pretty applehelp_bundle_name applehelp_bundle_id applehelp_dev_region applehelp_bundle_version \
         applehelp_icon applehelp_kb_product applehelp_kb_url applehelp_remote_url applehelp_index_anchors \
         applehelp_min_term_length applehelp_stopwords applehelp_locale applehelp_title \
         applehelp_codesign_identity applehelp_codesign_flags applehelp_indexer_path \
         applehelp_codesign_path applehelp_disable_external_tools devhelp_basename htmlhelp_basename \
         htmlhelp_file_suffix htmlhelp_link_suffix qthelp_basename qthelp_namespace qthelp_theme \
         qthelp_theme_options coverage_modules coverage_ignore_modules coverage_ignore_functions \
         coverage_ignore_classes coverage_ignore_pyobjects coverage_c_path coverage_c_regexes \
         coverage_ignore_c_items coverage_write_headline coverage_statistics_to_report \
         coverage_statistics_to_stdout coverage_skip_undoc_in_source coverage_show_missing_items \
         doctest_show_successes doctest_path doctest_test_doctest_blocks doctest_global_setup \
         doctest_global_cleanup doctest_default_flags doctest_fail_fast duration_print_total \
         duration_print_slowest duration_n_slowest duration_write_json duration_limit",
    ),
    // These steer extensions that each have their own warning.
    (
        Looks,
        "autoclass_content autodoc_member_order autodoc_class_signature autodoc_default_options \
         autodoc_docstring_signature autodoc_mock_imports autodoc_typehints \
         autodoc_typehints_description_target autodoc_type_aliases autodoc_typehints_format \
         autodoc_warningiserror autodoc_inherit_docstrings autodoc_preserve_defaults \
         autodoc_use_type_comments autodoc_use_legacy_class_based apidoc_exclude_patterns apidoc_max_depth \
         apidoc_follow_links apidoc_separate_modules apidoc_include_private apidoc_no_headings \
         apidoc_module_first apidoc_implicit_namespaces apidoc_automodule_options apidoc_modules \
         autosummary_context autosummary_filename_map autosummary_generate autosummary_generate_overwrite \
         autosummary_mock_imports autosummary_imported_members autosummary_ignore_module_all \
         inheritance_graph_attrs inheritance_node_attrs inheritance_edge_attrs inheritance_alias \
         napoleon_google_docstring napoleon_numpy_docstring napoleon_include_init_with_doc \
         napoleon_include_private_with_doc napoleon_include_special_with_doc \
         napoleon_use_admonition_for_examples napoleon_use_admonition_for_notes \
         napoleon_use_admonition_for_references napoleon_use_ivar napoleon_use_param napoleon_use_rtype \
         napoleon_use_keyword napoleon_preprocess_types napoleon_type_aliases napoleon_custom_sections \
         napoleon_attr_annotations",
    ),
]);

/// The fields at the top of a document, and MyST's front matter.
pub const METADATA: Keys = Keys(&[
    (
        Read,
        "nosearch no-search title abstract dedication substitutions html_meta myst.substitutions \
         myst.html_meta myst.title_to_header",
    ),
    (Content("the site's setting holds for this page too"), "myst.enable_extensions myst.url_schemes"),
    (
        Content(AS_BY_DEFAULT),
        "myst.commonmark_only myst.gfm_only myst.disable_syntax myst.all_links_external \
         myst.fence_as_directive myst.heading_slug_func myst.sub_delimiters myst.dmath_allow_labels=true \
         myst.dmath_allow_space=true myst.dmath_allow_digits=true myst.dmath_double_inline \
         myst.strikethrough_single_tilde myst.colon_fence_exact_match",
    ),
    (
        Looks,
        "orphan tocdepth nocomments no-comments myst.links_external_new_tab myst.ref_domains \
         myst.number_code_blocks myst.heading_anchors myst.heading_anchors_html_ids myst.footnote_sort \
         myst.footnote_transition myst.words_per_minute myst.linkify_fuzzy_links myst.update_mathjax \
         myst.mathjax_classes myst.enable_checkboxes",
    ),
]);

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Write;
    use std::process::Command;

    const LIST_KEYS: &str = "
import pkgutil, tempfile, sphinx.ext, sphinx.application
names = ['sphinx.ext.' + module.name for module in pkgutil.iter_modules(sphinx.ext.__path__)]
with tempfile.TemporaryDirectory() as folder:
    app = sphinx.application.Sphinx(folder, None, folder + '/out', folder + '/trees', 'html', status=None)
    for name in names + ['myst_parser']:
        app.setup_extension(name)
    print(*app.config.values)
";

    #[test]
    fn the_tables_have_every_key_that_sphinx_lists() {
        let python = |code| Command::new("python3").args(["-c", code]).output();
        if !python("import myst_parser").is_ok_and(|output| output.status.success()) {
            assert!(std::env::var_os("BINDERY_TEST_NO_SKIPS").is_none(), "this test needs Sphinx and MyST");
            return writeln!(std::io::stderr(), "skipped: the test of Sphinx's keys needs Sphinx and MyST")
                .unwrap();
        }
        let listed = String::from_utf8(python(LIST_KEYS).unwrap().stdout).unwrap();
        assert!(listed.contains("myst_substitutions"));
        let is_absent = |key: &&str| {
            let in_page = key.strip_prefix("myst_").map(|key| METADATA.class_of(&format!("myst.{key}")));
            SETTINGS.class_of(key).is_none() || in_page == Some(None)
        };
        assert_eq!(Vec::from_iter(listed.split_whitespace().filter(is_absent)), [""; 0]);
    }
}
