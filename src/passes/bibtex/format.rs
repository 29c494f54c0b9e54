//! An entry's label and its item in the bibliography.

use biblatex::Person;

use super::file::{Fields, KIND, MONTHS, Record};
use super::tex::{self, Text};
use super::{Entry, Style};
use crate::html;

/// The first of the named fields that the entry has.
fn raw<'a>(fields: &'a Fields, names: &[&str]) -> Option<&'a str> {
    names.iter().find_map(|&name| fields.get(name)).map(|value| &**value)
}

fn text(fields: &Fields, names: &[&str]) -> Option<Text> {
    raw(fields, names).map(Text::decode)
}

fn people(fields: &Fields, names: &[&str]) -> Vec<Person> {
    text(fields, names).map(|text| text.people()).unwrap_or_default()
}

fn family(person: &Person) -> String {
    format!("{} {}", person.prefix.trim(), person.name.trim()).trim().to_owned()
}

pub(super) fn entry(Record { key, fields }: Record) -> Entry {
    let plain = |names: &[&str]| text(&fields, names).map(|text| text.plain());
    let people = people(&fields, &["author", "editor"]);
    let authors = match &people[..] {
        [] => plain(&["organization", "institution", "shorttitle", "title"]).unwrap_or_else(|| key.clone()),
        [only] => family(only),
        [first, second] if second.name != "others" => format!("{} & {}", family(first), family(second)),
        [first, ..] => format!("{} et al.", family(first)),
    };
    let date = plain(&["date"]).and_then(|date| date.split(['-', '/']).next().map(str::to_owned));
    let year = plain(&["year"]).or(date).unwrap_or_else(|| "n.d.".into());
    let names: Vec<_> =
        people.iter().map(|person| format!("{}\t{}", family(person), person.given_name)).collect();
    let names = if names.is_empty() { authors.clone() } else { names.join("\t") };
    let sort_key = fold(&format!("{names}\0{year}\0{}", plain(&["title"]).unwrap_or_default()));
    Entry { key, authors, year, sort_key, fields }
}

/// Lower case without the accents of Latin letters, so that `Özer` sorts among the O's.
fn fold(text: &str) -> String {
    const LETTERS: &[&str] = &[
        "aàáâãäåāăąæ",
        "cçćč",
        "dďđð",
        "eèéêëēėęě",
        "gğ",
        "iìíîïīı",
        "lłľ",
        "nñńň",
        "oòóôõöøōőœ",
        "rř",
        "sśşšșß",
        "tţťț",
        "uùúûüūůű",
        "yýÿ",
        "zźżž",
    ];
    let base = |c: char| LETTERS.iter().find(|letters| letters.contains(c))?.chars().next();
    text.to_lowercase().chars().map(|c| if c.is_ascii() { c } else { base(c).unwrap_or(c) }).collect()
}

pub(super) fn html(entry: &Entry, style: Style) -> String {
    let fields = &entry.fields;
    let field = |names: &[&str]| text(fields, names).map(|text| text.html);
    let editors = name_list(&people(fields, &["editor"]), style).map(|names| names + " (ed.)");
    let (creators, editors) = match name_list(&people(fields, &["author"]), style) {
        Some(authors) => (Some(authors), editors),
        None => (editors.or_else(|| field(&["organization", "institution"])), None),
    };
    let container = field(&["journal", "journaltitle", "booktitle"]);
    let title = join(": ", [field(&["title"]), field(&["subtitle"])]);
    let title = if container.is_some() { title } else { title.map(|title| format!("<cite>{title}</cite>")) };
    let lead_in = if fields.contains_key("booktitle") { "In " } else { "" };
    let numbered = |word: &str, name: &str| field(&[name]).map(|value| format!("{word}\u{a0}{value}"));
    let is_report = matches!(&*fields[KIND], "techreport" | "report");
    let kind = field(&["type"]).or_else(|| kind_name(&fields[KIND]).map(str::to_owned));
    let place = [
        container.map(|container| format!("{lead_in}<cite>{container}</cite>")),
        editors,
        field(&["edition"]).map(|edition| edition_name(&edition)),
        numbered("version", "version"),
        field(&["series"]),
        numbered("vol.", "volume"),
        if is_report {
            join(" ", [kind, field(&["number"])])
        } else {
            join(", ", [kind, numbered("no.", "number")])
        },
        numbered("ch.", "chapter"),
        field(&["pages"]).map(|pages| page_range(&pages)),
    ];
    let bodies = [["school"], ["institution"], ["organization"], ["publisher"]].map(|name| field(&name));
    let bodies = bodies.into_iter().filter(|body| *body != creators).chain([field(&["address", "location"])]);
    let year = html::escape(&entry.year);
    let (opening, date) = match (style, creators.clone()) {
        (Style::Numeric, creators) => ([creators, title], date(fields)),
        (Style::AuthorYear, Some(creators)) => ([Some(format!("{creators} ({year})")), title], None),
        (Style::AuthorYear, None) => ([join(" ", [title, Some(format!("({year})"))]), None], None),
    };
    let published = raw(fields, &["howpublished"]).map(|value| match value.starts_with("http") {
        true if !value.contains(' ') => url_link(value),
        _ => Text::decode(value).html,
    });
    let details = [join(", ", place), published, join(", ", bodies.chain([date])), field(&["note"])];
    let mut item =
        join(" ", opening.into_iter().chain(details).map(|part| part.map(sentence))).unwrap_or_default();
    for link in links(fields) {
        if !item.contains(link.split('>').next().unwrap_or(&link)) {
            item = format!("{item} {link}");
        }
    }
    item
}

fn join(separator: &str, parts: impl IntoIterator<Item = Option<String>>) -> Option<String> {
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    (!parts.is_empty()).then(|| parts.join(separator))
}

fn sentence(html: String) -> String {
    if html.trim_end_matches("</cite>").ends_with(['.', '?', '!']) { html } else { html + "." }
}

fn kind_name(kind: &str) -> Option<&'static str> {
    match kind {
        "phdthesis" => Some("PhD thesis"),
        "mastersthesis" => Some("Master’s thesis"),
        "techreport" | "report" => Some("Technical report"),
        "unpublished" => Some("Unpublished"),
        _ => None,
    }
}

fn edition_name(edition: &str) -> String {
    match edition.parse::<u32>() {
        Ok(_) => format!("edition\u{a0}{edition}"),
        Err(_) if edition.to_lowercase().contains(" ed") => edition.into(),
        Err(_) => format!("{edition} edition"),
    }
}

fn page_range(pages: &str) -> String {
    match pages.split_once(['-', '–']) {
        Some((first, last)) if !pages.contains('<') => format!("pp.\u{a0}{}–{}", first.trim(), last.trim()),
        _ => format!("p.\u{a0}{pages}"),
    }
}

fn date(fields: &Fields) -> Option<String> {
    let month = text(fields, &["month"]).map(|month| {
        let name = month.html.parse::<usize>().ok().and_then(|number| MONTHS.get(number.checked_sub(1)?));
        name.map_or(month.html, |&name| name.into())
    });
    join(" ", [month, text(fields, &["year", "date"]).map(|year| year.html)])
}

fn url_link(tex: &str) -> String {
    let url = tex::unescape(tex);
    tex::link(&url, &url)
}

fn links(fields: &Fields) -> impl Iterator<Item = String> {
    let doi = raw(fields, &["doi"]).map(tex::unescape);
    let is_arxiv =
        raw(fields, &["eprinttype", "archiveprefix"]).is_some_and(|name| name.eq_ignore_ascii_case("arxiv"));
    let eprint = raw(fields, &["eprint"]).filter(|_| is_arxiv).map(tex::unescape);
    let url = raw(fields, &["url"]).filter(|url| doi.is_none() || !url.contains("doi.org/"));
    let links = [
        doi.map(|doi| tex::doi_link(&doi)),
        eprint.map(|id| tex::link(&format!("https://arxiv.org/abs/{id}"), &format!("arXiv:{id}"))),
        url.map(url_link),
    ];
    links.into_iter().flatten()
}

/// `Patterson, D. A., & Séquin, C. H.` or `D. A. Patterson and C. H. Séquin`, escaped.
fn name_list(people: &[Person], style: Style) -> Option<String> {
    let name = |person: &Person| {
        let suffix = Some(person.suffix.trim().to_owned()).filter(|suffix| !suffix.is_empty());
        let (family, initials) = (Some(family(person)), initials(&person.given_name));
        match style {
            Style::AuthorYear => join(", ", [family, initials, suffix]),
            Style::Numeric => join(" ", [initials, family, suffix]),
        }
    };
    let (last, before) = people.split_last()?;
    let list = match (join(", ", before.iter().map(name)), style) {
        (None, _) => name(last)?,
        (Some(names), _) if last.name == "others" => format!("{names} et al."),
        (Some(names), Style::AuthorYear) => format!("{names}, & {}", name(last)?),
        (Some(names), Style::Numeric) => format!("{names} and {}", name(last)?),
    };
    Some(html::escape(&list).into_owned())
}

/// `Jean-Paul G.H.` as `J.-P. G. H.`.
fn initials(given: &str) -> Option<String> {
    let initial = |part: &str| part.chars().find(|c| c.is_alphanumeric()).map(|first| format!("{first}."));
    let given = given.replace(".-", "-");
    let words = given.split(|c: char| c == '.' || c.is_whitespace());
    join(" ", words.map(|word| join("-", word.split('-').map(initial))))
}
