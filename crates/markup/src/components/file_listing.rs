//! A listing of a file, or of a part of one.

use super::{Argument, Body, Call, Component, Host};
use bindery_base::diagnostic::{Code, Diagnostic};
use bindery_base::source::{Includer, LineRange, Selection};
use bindery_draw::Draw;
use bindery_model::{Builder, Content, Kind, Listing};

/// Its argument is the file. The options `lines` and `region` choose a part, and the others are a listing's.
pub const COMPONENT: Component =
    Component { names: &["literalinclude"], body: Body::Text, argument: Argument::Text, write };

fn write(mut call: Call, out: &mut Builder, host: &mut dyn Host) {
    let mut includer = Includer::new(host.reader());
    match listing(&call, &mut includer) {
        Ok(listing) => {
            let title = call.title.take().or_else(|| call.option("caption").map(Content::from));
            out.titled_listing(listing, title, call.attributes);
        }
        Err(fault) => {
            out.report(fault);
            out.wrap(Kind::Paragraph, |out| out.text_in(Kind::Fault, call.span.text()));
        }
    }
    out.includes.extend(includer.included_files());
}

fn listing(call: &Call, includer: &mut Includer) -> Result<Listing, Diagnostic> {
    let fault = |message: &str| Diagnostic::new(Code::BadInclude, call.span.clone(), message);
    let file = call.arguments.first().ok_or_else(|| fault("this listing names no file"))?;
    let selection = match (call.option("lines"), call.option("region")) {
        (Some(lines), _) => Selection::Lines(
            lines
                .split(',')
                .map(line_range)
                .collect::<Option<_>>()
                .ok_or_else(|| fault("write lines as in `1,5-10,20-`"))?,
        ),
        (None, Some(region)) => Selection::Regions(vec![region.to_owned()]),
        (None, None) => Selection::Whole,
    };
    let extension = file.rsplit_once('.').map_or("", |(_, extension)| extension);
    let mut listing = Listing::new(call.option("language").unwrap_or(extension), call.span.clone());
    let mut line = 1;
    for run in includer.include(file, &selection, &call.span)? {
        listing.push_lines(run.text(), run.slice(0..0), line);
        line += run.text().matches('\n').count();
    }
    call.options.iter().for_each(|(name, value)| listing.set_option(name, value));
    Ok(listing)
}

/// Reads `5`, `5-10`, `5-` and `-10`.
fn line_range(text: &str) -> Option<LineRange> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let number =
        |text: &str| if text.trim().is_empty() { Some(None) } else { text.trim().parse().ok().map(Some) };
    Some(LineRange { first: number(first)?.unwrap_or(1), last: number(last)? })
}
