//! Text into HTML and back.

use std::borrow::Cow;

/// Text made safe both between tags and in a double-quoted attribute.
pub fn escape(text: &str) -> Cow<'_, str> {
    if first_special(text).is_none() {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len() + 16);
    push_escaped(&mut escaped, text);
    escaped.into()
}

/// Appends [`escape`]d text.
pub fn push_escaped(out: &mut String, text: &str) {
    let (plain, rest) = text.split_at(first_special(text).unwrap_or(text.len()));
    out.push_str(plain);
    if !rest.is_empty() {
        html_escape::encode_double_quoted_attribute_to_string(rest, out);
    }
}

/// Where to start escaping. Most text needs none, which this finds many times faster than the escaper.
fn first_special(text: &str) -> Option<usize> {
    // With no early exit, the compiler tests many bytes at once.
    let is_special = |byte: u8| matches!(byte, b'&' | b'<' | b'>' | b'"');
    text.bytes().fold(false, |any, byte| any | is_special(byte)).then(|| text.bytes().position(is_special))?
}

/// Collects the words that a reader sees in HTML, which may arrive in parts that cut through tags.
#[derive(Default)]
pub struct TextExtractor {
    text: String,
    /// The start of the tag being read: enough to know its name.
    tag: Option<String>,
    /// The end of the comment, or the name of the unseen element, being skipped.
    skipping_to: Option<&'static str>,
}

impl TextExtractor {
    pub fn html(&mut self, mut html: &str) {
        while !html.is_empty() {
            if let Some(end) = self.skipping_to {
                let Some(at) = html.find(end) else { return };
                html = &html[at + end.len()..];
                self.skipping_to = None;
            } else if let Some(tag) = &mut self.tag {
                let end = html.find('>');
                let name = html.bytes().take_while(|&b| b.is_ascii_alphanumeric() || b == b'/').count();
                if tag.is_empty() {
                    tag.push_str(&html[..name]);
                }
                let Some(end) = end else { return };
                html = &html[end + 1..];
                self.close_tag();
            } else {
                let (text, rest) = html.split_at(html.find('<').unwrap_or(html.len()));
                if text.contains('&') {
                    html_escape::decode_html_entities_to_string(text, &mut self.text);
                } else {
                    self.text.push_str(text);
                }
                if rest.starts_with("<!--") {
                    self.skipping_to = Some("-->");
                } else if !rest.is_empty() {
                    self.tag = Some(String::new());
                }
                html = rest.get(1..).unwrap_or("");
            }
        }
    }

    pub fn text(&mut self, text: &str) {
        self.text.push_str(text);
    }

    /// The text so far, which is then forgotten.
    pub fn take(&mut self) -> String {
        std::mem::take(&mut self.text)
    }

    fn close_tag(&mut self) {
        let tag = self.tag.take().unwrap_or_default();
        match tag.as_str() {
            "script" => self.skipping_to = Some("</script>"),
            "style" => self.skipping_to = Some("</style>"),
            "annotation" => self.skipping_to = Some("</annotation>"),
            "p" | "div" | "li" | "dt" | "dd" | "td" | "th" | "br" | "br/" | "pre" | "text" | "summary"
            | "figcaption" | "caption" | "/p" | "/div" | "/pre" | "/h1" | "/h2" | "/h3" | "/h4" | "/h5"
            | "/h6" => {
                self.text.push(' ');
            }
            _ => {}
        }
    }
}

/// The text with each run of white space as one space, and none at the ends.
pub fn squeeze(text: &str) -> String {
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}
