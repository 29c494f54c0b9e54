//! From a URL as an author or a server wrote it to the one that a browser would ask for.

use percent_encoding::{AsciiSet, CONTROLS, percent_encode};
use ureq::http::Uri;

use bindery_base::url;

/// What a browser escapes, and a request line cannot hold.
const UNSAFE: &AsciiSet =
    &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`').add(b'^').add(b'{').add(b'}').add(b'\\');

/// An absolute URL, escaped and without `.` and `..`. An error is the reason to report.
pub fn of_link(link: &[u8]) -> Result<Uri, String> {
    let invalid = |error: &dyn std::fmt::Display| format!("it is not a valid URL: {error}");
    let uri: Uri = percent_encode(link, UNSAFE).to_string().parse().map_err(|error| invalid(&error))?;
    let (Some(scheme), Some(host)) = (uri.scheme_str(), uri.authority()) else {
        return Err(invalid(&"it has no host"));
    };
    let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
    let normal = format!("{}://{host}{}{query}", scheme.to_lowercase(), without_dots(uri.path()));
    normal.parse().map_err(|error| invalid(&error))
}

/// Where a `Location` header leads from `base` (RFC 3986, section 5.2).
pub fn of_location(base: &Uri, location: &[u8]) -> Result<Uri, String> {
    let location = percent_encode(location.trim_ascii(), UNSAFE).to_string();
    let (path, query, _) = url::split(&location);
    let scheme = base.scheme_str().unwrap_or("https");
    let origin = format!("{scheme}://{}", base.authority().map_or("", |host| host.as_str()));
    let start = match path {
        "" if query.is_empty() => base.to_string(),
        "" => origin + base.path(),
        _ if path.starts_with("//") => format!("{scheme}:"),
        _ if url::is_absolute(path) => String::new(),
        _ if path.starts_with('/') => origin,
        _ => format!("{origin}{}/", url::folder_of(base.path())),
    };
    of_link(format!("{start}{path}{query}").as_bytes())
}

fn without_dots(path: &str) -> String {
    let (mut names, mut ends_in_dots) = (Vec::new(), false);
    for name in path.split('/').skip(1) {
        let plain = url::decode(name);
        ends_in_dots = plain == "." || plain == "..";
        if plain == ".." {
            names.pop();
        } else if !ends_in_dots {
            names.push(name);
        }
    }
    names.extend(ends_in_dots.then_some(""));
    format!("/{}", names.join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn locations_resolve_as_in_rfc_3986() {
        let base = of_link(b"http://a/b/c/d;p?q").unwrap();
        let cases = [
            ("g", "http://a/b/c/g"),
            ("./g/", "http://a/b/c/g/"),
            ("/g", "http://a/g"),
            ("//g", "http://g/"),
            ("?y", "http://a/b/c/d;p?y"),
            ("#s", "http://a/b/c/d;p?q"),
            ("..", "http://a/b/"),
            ("../../../g", "http://a/g"),
            ("g/%2e%2E/h?y/../x#s", "http://a/b/c/h?y/../x"),
            ("g//h", "http://a/b/c/g//h"),
            ("HTTPS://e/é f", "https://e/%C3%A9%20f"),
        ];
        for (location, expected) in cases {
            assert_eq!(of_location(&base, location.as_bytes()).unwrap().to_string(), expected);
        }
    }
}
