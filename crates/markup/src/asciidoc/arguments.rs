//! What stands in the brackets of one of the site's macros.

/// The comma-separated items, trimmed and without their quotes. A comma within quotes separates nothing.
pub fn split(mut list: &str) -> Vec<String> {
    let mut items = Vec::new();
    while !list.trim().is_empty() {
        list = list.trim_start();
        let name =
            list.find(['=', ',', '"', '\'']).filter(|&at| list[at..].starts_with('=')).map_or(0, |at| at + 1);
        let (item, rest) = match quoted(list[name..].trim_start()) {
            Some((value, rest)) => (format!("{}{value}", &list[..name]), rest),
            None => {
                let (item, rest) = list.split_once(',').unwrap_or((list, ""));
                (item.trim_end().to_owned(), rest)
            }
        };
        items.push(item);
        list = rest;
    }
    items
}

/// The text within the quotes that `text` starts with, and what follows the next comma.
fn quoted(text: &str) -> Option<(String, &str)> {
    let quote = text.chars().next().filter(|c| matches!(c, '"' | '\''))?;
    let body = &text[1..];
    let (end, _) = body.match_indices(quote).find(|(at, _)| !body[..*at].ends_with('\\'))?;
    let after = body[end + 1..].trim_start();
    let rest = if after.is_empty() { after } else { after.strip_prefix(',')? };
    Some((body[..end].replace(&format!("\\{quote}"), &quote.to_string()), rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commas_within_quotes_separate_nothing() {
        assert_eq!(split(r#"rd, "a, b" ,,lines="1,3", 'x'y"#), ["rd", "a, b", "", "lines=1,3", "'x'y"]);
        assert!(split(" ").is_empty());
    }
}
