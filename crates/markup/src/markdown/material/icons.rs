//! Emoji and icons by their short names.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::Context;
use crate::bounded::MAX_DOCUMENT_WORK;
use crate::components::Output;
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_model::{Attributes, Image, Kind, Reference, Target};

/// The height of a site's own icon, in pixels.
const HEIGHT: &str = "18";
/// The sets of icons that Material has. Bindery has no pictures of them.
const SETS: &[&str] =
    &["material-", "octicons-", "fontawesome-solid-", "fontawesome-regular-", "fontawesome-", "simple-"];

/// The icons that say something, as in a table of features, by the start of their names.
const CHARACTERS: &[(&str, &str)] = &[
    ("check", "✓"),
    ("close", "✗"),
    ("cancel", "✗"),
    ("x-", "✗"),
    ("xmark", "✗"),
    ("alert", "⚠"),
    ("arrow-right", "→"),
    ("arrow-left", "←"),
    ("arrow-up", "↑"),
    ("arrow-down", "↓"),
    ("link-external", "↗"),
    ("open-in-new", "↗"),
];

/// Material's names for emoji that GitHub calls otherwise.
const OTHER_NAMES: &[(&str, &str)] = &[
    ("construction_site", "building_construction"),
    ("head_bandage", "face_with_head_bandage"),
    ("hugging", "hugs"),
    ("nerd", "nerd_face"),
    ("rolling_eyes", "roll_eyes"),
    ("slight_frown", "slightly_frowning_face"),
    ("slight_smile", "slightly_smiling_face"),
    ("tools", "hammer_and_wrench"),
    ("upside_down", "upside_down_face"),
];

/// What `:name:` shows. Any other icon shows nothing.
pub fn symbol(name: &str) -> Option<&'static str> {
    if !is_name(name) {
        return None;
    }
    let Some(icon) = SETS.iter().find_map(|set| name.strip_prefix(set)) else {
        let name = OTHER_NAMES.iter().find(|(other, _)| *other == name).map_or(name, |(_, own)| own);
        return emojis::get_by_shortcode(name).map(emojis::Emoji::as_str);
    };
    Some(CHARACTERS.iter().find(|(start, _)| icon.starts_with(start)).map_or("", |found| found.1))
}

/// The picture of a site's own icon, as a URL that holds it.
pub fn own(name: &str, Context { config, reader, .. }: Context) -> Option<String> {
    let folders = config
        .site
        .markdown
        .icon_folders
        .iter()
        .filter(|_| is_name(name) && reader.add_work(0) <= MAX_DOCUMENT_WORK);
    let files = [name.to_owned(), name.replacen('-', "/", 1), name.replace('-', "/")];
    let mut paths =
        folders.flat_map(|folder| files.iter().map(move |file| config.path(&format!("{folder}/{file}.svg"))));
    let picture = paths.find_map(|path| reader.read_bytes(&path).ok())?;
    reader.add_work(picture.len());
    Some(format!("data:image/svg+xml;base64,{}", BASE64_STANDARD.encode(picture)))
}

pub fn write(name: &str, url: String, span: Span, context: Context, out: &mut Output) {
    if context.reader.add_work(0) > MAX_DOCUMENT_WORK {
        let message =
            "the icons of this page exceed the limit of 128 MiB, so the later ones are shown by name";
        out.report(Diagnostic::new(Code::Limit, span.clone(), message));
    }
    let source = Reference { target: Target::Url(url), span: span.clone() };
    let mut attributes = Attributes::default();
    attributes.set("height", HEIGHT);
    out.open_with(
        Kind::Image(Box::new(Image { source, description: name.to_owned() })),
        attributes,
        Some(span),
    );
    out.close();
}

fn is_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_+".contains(&byte))
}
