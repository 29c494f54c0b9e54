//! The words in a picture, for search.

/// The text of an SVG, with a space between its labels.
pub fn svg_words(svg: &str) -> String {
    let mut words = String::new();
    for (tag, text) in svg.split('<').filter_map(|part| part.split_once('>')) {
        let name = tag.split(' ').next().unwrap_or("");
        if name == "text" {
            words.push(' ');
        }
        if matches!(name, "text" | "tspan" | "/tspan") {
            html_escape::decode_html_entities_to_string(text, &mut words);
        }
    }
    words
}
