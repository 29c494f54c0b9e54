//! The ids that docutils and Sphinx make of names, so that old links keep working.

use unicode_normalization::UnicodeNormalization;

use bindery_base::config::Config;
use bindery_base::diagnostic::Span;
use bindery_model::{Anchor, Content, Repeats, label_name};

/// The anchor of a label, by which any document may link to it.
pub fn label_anchor(written: &str, span: Span) -> Anchor {
    let mut anchor = anchor(id_of(written), "label", span);
    anchor.label.name = Some(label_name(written));
    anchor
}

pub fn section_anchor(title: &str, span: Span) -> Anchor {
    anchor(id_of(title), "section", span)
}

/// Gives the headings of a MyST document the ids that `myst-slug-removes` asks for, in place of GitHub's.
pub fn restyle_slugs(body: &mut Content, config: &Config) {
    let Some(removals) = &config.site.sphinx.myst_slug_removes else { return };
    let headings = body.elements().filter(|element| element.heading().is_some());
    let titles: Vec<_> = headings.map(|heading| (heading.place(), heading.children().plain_text())).collect();
    for (heading, title) in titles {
        let id =
            id_of(&removals.iter().fold(title, |title, removal| removal.0.replace_all(&title, "").into()));
        if let Some(anchor) = body.element_mut(heading).anchor_mut()
            && anchor.repeats.is_some()
            && !id.is_empty()
        {
            anchor.id = id;
        }
    }
}

/// `id`, or `otherwise` for a name that has no Latin letter. The linker numbers those that repeat.
pub(super) fn anchor(id: String, otherwise: &str, span: Span) -> Anchor {
    Anchor::generated(if id.is_empty() { otherwise.to_owned() } else { id }, Repeats::GITHUB, span)
}

/// docutils' id for a section, label or class.
pub fn id_of(name: &str) -> String {
    // The capitals that a sign such as ™ comes apart into are not kept.
    hyphenated(&name.to_lowercase(), |c| c.is_ascii_lowercase() || c.is_ascii_digit())
}

/// Sphinx's id for an option, term or other object, which keeps its case.
pub(super) fn object_id(name: &str) -> String {
    hyphenated(name, |c| c.is_ascii_alphanumeric() || c == '.' || c == '_')
}

/// The name in ASCII from its first letter on, with a hyphen for each run of characters that are not kept.
fn hyphenated(name: &str, is_kept: fn(char) -> bool) -> String {
    let mut ascii = String::with_capacity(name.len());
    for c in name.nfkd() {
        match c {
            _ if c.is_ascii() => ascii.push(c),
            'ß' => ascii += "sz",
            'æ' => ascii += "ae",
            'œ' => ascii += "oe",
            // A stroke is not an accent, so these letters do not come apart.
            _ => ascii
                .extend("øđħıłŧ".chars().zip("odhilt".chars()).find(|pair| pair.0 == c).map(|pair| pair.1)),
        }
    }
    let words = ascii.trim_start_matches(|c: char| !c.is_ascii_alphabetic()).split(|c| !is_kept(c));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_those_of_docutils_and_sphinx() {
        assert_eq!(id_of("64-bit ‘R_X’ Größe (Łódź)"), "bit-r-x-grosze-lodz");
        assert_eq!(id_of("Ethos™-N"), "ethos-n");
        assert_eq!(object_id("cmdoption-ld.lld---Map_file"), "cmdoption-ld.lld-Map_file");
    }
}
