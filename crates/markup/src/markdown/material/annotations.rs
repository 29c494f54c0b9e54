//! Code annotations: a comment such as `# (1)!`, explained by the numbered list that follows the listing.

use std::sync::LazyLock;

use regex::Regex;

use bindery_model::Listing;

/// Makes callouts of the annotations, and returns whether there were any.
pub fn to_callouts(listing: &mut Listing) -> bool {
    static MARK: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(#|//|--|;|/\*|<!--)(.*?)[ \t]*\(([0-9]{1,3})\)(!?)[ \t]*(\*/|-->)?[ \t]*$")
            .expect("a valid pattern")
    });
    let mut code = String::with_capacity(listing.code.len());
    for (line, number) in listing.code.lines().zip(1..) {
        match MARK.captures(line) {
            Some(found) => {
                let before = &line[..found.get(0).map_or(0, |all| all.start())];
                // `!` takes the whole comment away.
                if found[2].trim().is_empty() || !found[4].is_empty() {
                    code += before.trim_end();
                } else {
                    code.extend([before, &found[1], &found[2], found.get(5).map_or("", |end| end.as_str())]);
                }
                listing.callouts.push((number, found[3].parse().unwrap_or(0)));
            }
            None => code += line,
        }
        code.push('\n');
    }
    listing.code = code;
    !listing.callouts.is_empty()
}
