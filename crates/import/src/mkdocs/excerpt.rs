//! What a list of posts shows of each one's text.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag};

use crate::publishing::as_markdown;
use crate::publishing::plain_text;

/// Ends a heading whose section the search index leaves out. A post is found by its own page, if at all.
pub const UNSEARCHED: &str = " {.no-search}";

/// The first picture takes 12 seconds, and each further one a second less, down to 3.
pub fn minutes_to_read(body: &str, words_per_minute: usize) -> usize {
    let (mut words, mut pictures) = (0, 0);
    for event in Parser::new_ext(body, Options::ENABLE_FOOTNOTES) {
        match event {
            Event::Text(text) | Event::Code(text) => {
                words += text
                    .split(|c: char| !c.is_alphanumeric() && c != '_')
                    .filter(|word| !word.is_empty())
                    .count()
            }
            Event::Start(Tag::Image { .. }) => pictures += 1,
            _ => {}
        }
    }
    let looking: usize = (0..pictures).map(|before| 12usize.saturating_sub(before).max(3)).sum();
    ((words * 60).div_ceil(words_per_minute) + looking).div_ceil(60).max(1)
}

/// The blocks before `separator`, or else the first paragraph. They lose their links, which hold only in the post.
pub fn excerpt(body: &str, separator: &str) -> String {
    let end = memchr::memmem::find(body.as_bytes(), separator.as_bytes());
    let mut events = Parser::new_ext(body, Options::ENABLE_FOOTNOTES | Options::ENABLE_TABLES)
        .into_offset_iter()
        .take_while(|(_, range)| end.is_none_or(|end| range.start < end));
    let mut text = String::new();
    while let Some((event, _)) = events.next().filter(|_| end.is_some() || text.is_empty()) {
        let Event::Start(tag) = event else { continue };
        let start = match tag {
            Tag::Paragraph => "",
            Tag::Heading { level, .. } if level != HeadingLevel::H1 && end.is_some() => "### ",
            Tag::CodeBlock(_) if end.is_some() => "",
            Tag::Item if end.is_some() => "- ",
            _ => continue,
        };
        let words = plain_text(
            events.by_ref().map(|(event, _)| event).take_while(|event| *event != Event::End(tag.to_end())),
        );
        if let Tag::CodeBlock(_) = tag {
            text += &format!("\n````````\n{}\n````````\n", words.trim_end());
        } else if words.starts_with(char::is_alphanumeric) {
            let mark = if start == "### " { UNSEARCHED } else { "" };
            text += &format!("\n{start}{}{mark}\n", as_markdown(&words));
        }
    }
    text
}
