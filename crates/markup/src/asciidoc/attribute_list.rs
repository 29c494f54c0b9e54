//! The attributes in the brackets of a block or macro, such as `[source#id.role,c,linenums,start=3]`.

use std::ops::Range;

/// One attribute, as ranges of the list.
pub struct Item {
    pub name: Option<Range<usize>>,
    /// Where the value stands, without its quotes.
    pub value: Range<usize>,
    pub quote: Option<u8>,
    /// Something other than a comma follows its closing quote.
    pub lacks_comma: bool,
}

/// The attributes of a list. It takes bytes, so that inline text can hide some commas from it.
pub fn items(list: &[u8]) -> impl Iterator<Item = Item> {
    let run = move |from: usize, holds: fn(u8) -> bool| {
        from + list[from..].iter().take_while(|&&byte| holds(byte)).count()
    };
    let skip_blanks = move |from| run(from, |byte| byte.is_ascii_whitespace());
    let mut next = 0;
    std::iter::from_fn(move || {
        let mut start = Some(skip_blanks(next)).filter(|&start| start < list.len())?;
        let name = start..run(start, |byte| {
            byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.' | 0x80..)
        });
        let equals = skip_blanks(name.end);
        let is_named = !name.is_empty() && !b"-.".contains(&list[start]) && list.get(equals) == Some(&b'=');
        if is_named {
            start = skip_blanks(equals + 1);
        }
        let name = is_named.then_some(name);
        let quote = list.get(start).copied().filter(|byte| b"\"'".contains(byte));
        let close = quote
            .and_then(|quote| (start + 1..list.len()).find(|&at| list[at] == quote && list[at - 1] != b'\\'));
        let Some(close) = close else {
            let comma = run(start, |byte| byte != b',');
            next = (comma + 1).min(list.len());
            let value = start..start + list[start..comma].trim_ascii_end().len();
            return Some(Item { name, value, quote: None, lacks_comma: false });
        };
        next = skip_blanks(close + 1);
        let lacks_comma = list.get(next).is_some_and(|&byte| byte != b',');
        next = (next + usize::from(!lacks_comma)).min(list.len());
        Some(Item { name, value: start + 1..close, quote, lacks_comma })
    })
}

/// Attributes as plain text.
#[derive(Clone, Default)]
pub struct AttributeList {
    /// Each with its place among all the attributes of its list, from 1.
    pub positional: Vec<(usize, String)>,
    pub named: Vec<(String, String)>,
    pub style: String,
    pub id: Option<String>,
    pub roles: Vec<String>,
    pub options: Vec<String>,
    /// A comma is missing after a quoted value.
    pub lacks_comma: bool,
}

impl AttributeList {
    pub fn of_macro(list: &str) -> Self {
        let mut attributes = AttributeList::default();
        attributes.add(list, false);
        attributes
    }

    /// Takes the attributes of one more list, which win over earlier ones. In that of a block, the first
    /// attribute is a style, an id, roles and options.
    pub fn add(&mut self, list: &str, is_of_block: bool) {
        for (item, position) in items(list.as_bytes()).zip(1..) {
            self.lacks_comma |= item.lacks_comma;
            let value = match item.quote.map(char::from) {
                Some(quote) => list[item.value].replace(&format!("\\{quote}"), &quote.to_string()),
                None => list[item.value].to_owned(),
            };
            match item.name.map(|name| &list[name]) {
                None if value.is_empty() => {}
                None if is_of_block && position == 1 => self.add_shorthand(&value),
                None => self.positional.push((position, value)),
                Some(_) if value == "None" && item.quote.is_none() => {}
                Some("id") => self.id = Some(value),
                Some("role") => self.roles = value.split_whitespace().map(String::from).collect(),
                Some("options" | "opts") => {
                    let options = value.split(',').map(str::trim).filter(|option| !option.is_empty());
                    self.options.extend(options.map(String::from));
                }
                Some(name) => self.named.push((name.to_owned(), value)),
            }
        }
    }

    /// Takes `style#id.role%option`.
    fn add_shorthand(&mut self, text: &str) {
        let is_shorthand = !text.contains(' ');
        let marks = text.match_indices(['#', '.', '%']).filter(|_| is_shorthand).map(|mark| mark.0);
        let mut start = 0;
        for end in marks.chain([text.len()]) {
            let part = &text[std::mem::replace(&mut start, end)..end];
            match part.split_at_checked(1) {
                _ if matches!(part, "" | "#" | "." | "%") => {}
                Some(("#", id)) => self.id = Some(id.to_owned()),
                Some((".", role)) => self.roles.push(role.to_owned()),
                Some(("%", option)) => self.options.push(option.to_owned()),
                _ => self.style = part.to_owned(),
            }
        }
    }

    /// The attributes of a span, which are `#id.role` or else roles alone.
    pub fn of_span(list: &str) -> Self {
        let first = list.split(',').next().unwrap_or(list).trim();
        let mut attributes = AttributeList::default();
        let roles = match first.split_once('#') {
            _ if !first.starts_with(['.', '#']) => first.to_owned(),
            None => first.replace('.', " "),
            Some((before, after)) => {
                let (id, after) = after.split_once('.').unwrap_or((after, ""));
                attributes.id = Some(id.to_owned()).filter(|id| !id.is_empty());
                format!("{before} {after}").replace('.', " ")
            }
        };
        attributes.roles = roles.split_whitespace().map(String::from).collect();
        attributes
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.named.iter().rev().find(|named| named.0 == name).map(|named| named.1.as_str())
    }

    pub fn at(&self, position: usize) -> Option<&str> {
        self.positional.iter().rev().find(|found| found.0 == position).map(|found| found.1.as_str())
    }

    /// The value of an attribute that may be given by its name or by its position, unless that is empty.
    pub fn get_or_at(&self, name: &str, position: usize) -> Option<&str> {
        self.get(name).or(self.at(position)).filter(|value| !value.is_empty())
    }

    pub fn has_option(&self, name: &str) -> bool {
        self.options.iter().any(|option| option == name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use bindery_mutation::mutate;

    const SAMPLE: &str = r#"source#é.a.b%x, c ,title="a, \"b\"",,opts="y, z", start = 3"#;

    #[test]
    fn a_block_has_a_style_an_id_roles_and_options() {
        let mut list = AttributeList::default();
        list.add(SAMPLE, true);
        assert_eq!((&*list.style, list.id.as_deref()), ("source", Some("é")));
        assert_eq!((list.roles.join(" "), list.options.join(" ")), ("a b".into(), "x y z".into()));
        assert_eq!([list.at(2), list.get("title"), list.get("start")], ["c", "a, \"b\"", "3"].map(Some));
    }

    #[test]
    fn items_are_in_order_and_hold_every_word() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..3000 {
            let text = mutate(&mut random, SAMPLE);
            let mut read = 0;
            for range in items(text.as_bytes()).flat_map(|item| item.name.into_iter().chain([item.value])) {
                assert!(!text[read..range.start].contains(char::is_alphanumeric), "{text}");
                read = range.end;
            }
            assert!(!text[read..].contains(char::is_alphanumeric), "{text}");
        }
    }
}
