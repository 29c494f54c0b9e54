//! Emoji and icons by their short names.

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
    if name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_+".contains(&byte)) {
        return None;
    }
    let Some(icon) = SETS.iter().find_map(|set| name.strip_prefix(set)) else {
        let name = OTHER_NAMES.iter().find(|(other, _)| *other == name).map_or(name, |(_, own)| own);
        return emojis::get_by_shortcode(name).map(emojis::Emoji::as_str);
    };
    Some(CHARACTERS.iter().find(|(start, _)| icon.starts_with(start)).map_or("", |found| found.1))
}
