//! Named regions of a file: `ANCHOR: name` … `ANCHOR_END: name`, and `tag::name[]` … `end::name[]`.

use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Debug, PartialEq)]
pub enum RegionError<'a> {
    Unknown {
        name: &'a str,
    },
    /// A region is never closed. It comes with the offset of the line that opens it.
    Unclosed {
        name: &'a str,
        opened_at: usize,
    },
}

/// The marker lines of a file, found once, so that a region costs no more than its own length.
pub struct Regions {
    markers: Vec<MarkerLine>,
    /// Where in `markers` each name opens.
    starts: BTreeMap<String, Vec<usize>>,
    length: usize,
}

struct MarkerLine {
    line: Range<usize>,
    name: String,
    opens: bool,
}

enum Marker<'a> {
    Start(&'a str),
    End(&'a str),
}

fn marker(line: &str) -> Option<Marker<'_>> {
    let name_after = |keyword: &str| {
        let (before, rest) = line.split_once(keyword)?;
        let at_word_start = !before.ends_with(|c: char| c.is_alphanumeric() || c == '_');
        at_word_start.then_some(rest)
    };
    let anchor = |keyword| {
        let rest = name_after(keyword)?.trim_start();
        let name = rest.split(|c: char| !c.is_alphanumeric() && !"_-.".contains(c)).next()?;
        // `<!-- ANCHOR: name-->`
        let name = if rest[name.len()..].starts_with('>') { name.trim_end_matches('-') } else { name };
        (!name.is_empty()).then_some(name)
    };
    let tag = |keyword| {
        let (name, after) = name_after(keyword)?.split_once("[]")?;
        let ends = after.chars().next().is_none_or(char::is_whitespace);
        (ends && !name.is_empty() && !name.contains(char::is_whitespace)).then_some(name)
    };
    if !line.contains(':') {
        return None;
    }
    (anchor("ANCHOR:").or_else(|| tag("tag::")).map(Marker::Start))
        .or_else(|| anchor("ANCHOR_END:").or_else(|| tag("end::")).map(Marker::End))
}

impl Regions {
    pub fn of(text: &str) -> Regions {
        let mut regions = Regions { markers: Vec::new(), starts: BTreeMap::new(), length: text.len() };
        let mut end = 0;
        for line in text.split_inclusive('\n') {
            end += line.len();
            let (name, opens) = match marker(line) {
                Some(Marker::Start(name)) => (name, true),
                Some(Marker::End(name)) => (name, false),
                None => continue,
            };
            if opens {
                regions.starts.entry(name.into()).or_default().push(regions.markers.len());
            }
            regions.markers.push(MarkerLine { line: end - line.len()..end, name: name.into(), opens });
        }
        regions
    }

    /// The regions' names, in byte order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.starts.keys().map(String::as_str)
    }

    /// The stretches of the file that `filters` select, without marker lines.
    ///
    /// A filter is a region's name, `*` for every region or `**` for every line, each negated by a leading
    /// `!`, with the meaning that Asciidoctor gives them.
    pub fn select<'a>(&'a self, filters: &'a [String]) -> Result<Vec<Range<usize>>, RegionError<'a>> {
        let filters: Vec<(&str, bool)> = filters
            .iter()
            .map(|filter| filter.strip_prefix('!').map_or((&**filter, true), |name| (name, false)))
            .collect();
        let is_unknown = |name: &str| !name.starts_with('*') && !self.starts.contains_key(name);
        if let Some(&(name, _)) = filters.iter().find(|(name, wanted)| *wanted && is_unknown(name)) {
            return Err(RegionError::Unknown { name });
        }
        let setting =
            |name: &str| filters.iter().rev().find(|filter| filter.0 == name).map(|filter| filter.1);
        let first_named = filters.iter().find(|filter| filter.0 != "**");
        let (outside, wildcard) = match (setting("**"), setting("*")) {
            (Some(false), None) if first_named.is_some_and(|filter| !filter.1) => (false, Some(true)),
            (Some(all), wildcard) => (all, wildcard),
            (None, Some(wildcard)) => (filters[0].0 == "*" && !wildcard, Some(wildcard)),
            (None, None) => (filters.iter().all(|filter| !filter.1), None),
        };
        let next_named_start = |from: usize| {
            let starts = filters.iter().filter_map(|(name, _)| self.starts.get(*name));
            starts
                .filter_map(|starts| starts.get(starts.partition_point(|&start| start < from)).copied())
                .min()
        };

        // The regions that steer the selection here: name, whether its lines are wanted, where it opens.
        let mut open: Vec<(&str, bool, usize)> = Vec::new();
        let mut ranges = Vec::new();
        // The next marker, and the end of the one before it.
        let (mut next, mut at) = (0, 0);
        loop {
            let inherited = open.last().map(|region| region.1);
            if inherited.unwrap_or(outside) {
                let end = self.markers.get(next).map_or(self.length, |marker| marker.line.start);
                ranges.extend(Some(at..end).filter(|range| !range.is_empty()));
            } else if open.is_empty() && wildcard.is_none() {
                next = next_named_start(next).unwrap_or(self.markers.len());
            }
            let Some(MarkerLine { line, name, opens }) = self.markers.get(next) else { break };
            if *opens {
                let wanted = setting(name).or(wildcard.map(|wanted| wanted && inherited != Some(false)));
                open.extend(wanted.map(|wanted| (&**name, wanted, line.start)));
            } else if let Some(index) = open.iter().rposition(|region| region.0 == name) {
                open.remove(index);
            }
            (next, at) = (next + 1, line.end);
        }
        match open.first() {
            Some(&(name, _, opened_at)) => Err(RegionError::Unclosed { name, opened_at }),
            None => Ok(ranges),
        }
    }
}

/// The name of each region of `text`, and the offset of the line that opens it.
pub fn regions(text: &str) -> impl Iterator<Item = (&str, usize)> {
    let lines =
        text.split_inclusive('\n').scan(0, |at, line| Some((line, std::mem::replace(at, *at + line.len()))));
    lines.filter_map(
        |(line, at)| if let Marker::Start(name) = marker(line)? { Some((name, at)) } else { None },
    )
}

/// Whether the line opens or closes a region, and holds no other word.
pub fn is_marker(line: &str) -> bool {
    let first_word = line.trim_start_matches(|c: char| !c.is_alphanumeric());
    ["ANCHOR", "tag::", "end::"].iter().any(|keyword| first_word.starts_with(keyword))
        && marker(line).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "0\n// tag::a[]\n1\n# ANCHOR: b\n2\n# ANCHOR_END: b\n3\n// end::a[]\n4\n";

    fn selected(text: &str, filters: &str) -> String {
        let filters: Vec<_> = filters.split(';').map(String::from).collect();
        Regions::of(text)
            .select(&filters)
            .unwrap()
            .into_iter()
            .map(|range| text[range].replace('\n', ""))
            .collect()
    }

    #[test]
    fn filters_mean_what_they_do_in_asciidoctor() {
        let cases = [("a", "123"), ("b", "2"), ("a;!b", "13"), ("!b", "0134"), ("*", "123"), ("!*", "04")];
        for (filters, lines) in cases.into_iter().chain([("**", "01234"), ("a;!*", "13"), ("**;!a", "04")]) {
            assert_eq!(selected(TEXT, filters), lines, "{filters}");
        }
    }

    #[test]
    fn an_unclosed_region_is_an_error() {
        let filters = ["a".to_owned()];
        assert_eq!(
            Regions::of("x\n// ANCHOR: a\n").select(&filters),
            Err(RegionError::Unclosed { name: "a", opened_at: 2 })
        );
    }

    #[test]
    fn overlapping_regions_give_exactly_their_own_lines() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..300 {
            let (mut text, mut expected, mut open) =
                (String::from("# ANCHOR: r0\n"), String::new(), [true, false, false]);
            for number in 0..20 {
                let region = random.usize(..3);
                text += &format!(
                    "# {}: r{region}\né{number};\n",
                    if open[region] { "ANCHOR_END" } else { "ANCHOR" }
                );
                open[region] ^= true;
                if open[0] {
                    expected += &format!("é{number};");
                }
            }
            assert_eq!(selected(&(text + "# ANCHOR_END: r0"), "r0"), expected);
        }
    }
}
