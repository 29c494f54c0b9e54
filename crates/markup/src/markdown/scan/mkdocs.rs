//! The rows for the blocks of MkDocs' extensions: `!!! note`, `??? note`, `=== "Tab"`, `/// note` and `NOTE:`.

use super::blocks::{Blocks, INDENT, Line, LineKind};
use super::{Ahead, Found, Meaning, NOT_CODE, Scan};
use crate::components::Call;
use crate::markdown::calls::answered::DOCSTRING;
use bindery_base::source::Expanded;
use bindery_base::text::{capitalize, indentation};

/// The marks of the blocks whose bodies are indented, each with its component.
pub const INDENTED_BLOCKS: [(&str, &str); 3] = [("!!!", "admonition"), ("???", "details"), ("===", "tab")];

#[derive(Default)]
pub struct State {
    /// The last set of tabs: its place among what was found, and the length of its margin.
    last_set: Option<(usize, usize)>,
    /// A search for a closing `///` has failed up to this offset, so none is made again before it.
    unclosed_until: usize,
    /// Where a fence starts directly below an item, the blocks that were open above it, and the indentation that it lacks.
    pub above_fence: Option<(usize, Blocks, String)>,
    /// How many elements the present block of HTML has opened and not closed.
    pub open_elements: isize,
}

/// `!!! note "Title"`, `???+ note` or `===! "Tab"`, and the lines that are indented below it.
pub fn indented_block<'a>(scan: &mut Scan<'a>, line: Line<'a>) -> Option<()> {
    let (_, name) = INDENTED_BLOCKS.into_iter().find(|(mark, _)| line.text.starts_with(mark))?;
    let rest = line.text[3..].trim_start_matches(if name == "admonition" { &[][..] } else { &['+', '!'] });
    let flags = &line.text[3..line.text.len() - rest.len()];
    let (words, title) = match rest.split_once('"') {
        Some((words, title)) => (words, Some(title.strip_suffix('"')?)),
        None => (rest, None),
    };
    let mut call = Call::block(name, scan.source.span_of(line.text));
    call.attributes.classes = words.split_whitespace().map(str::to_lowercase).collect();
    call.head = title.filter(|title| !title.is_empty()).map(|title| scan.source.joined([title]));
    match (name, call.attributes.classes.first()) {
        _ if !call.attributes.classes.iter().all(|class| is_word(class)) || !line.verbatim.is_empty() => {
            return None;
        }
        ("admonition", Some(_)) => {
            call.options.push(("kind".into(), call.attributes.classes.remove(0)));
            call.options.extend((title == Some("")).then(|| ("label".into(), String::new())));
        }
        ("details", kind) if kind.is_some() || title.is_some() => {
            call.options.push(("open".into(), flags.contains('+').to_string()));
            call.options.push(("summary".into(), kind.map_or_else(String::new, |kind| capitalize(kind))));
        }
        ("tab", None) if title.is_some() => {}
        _ => return None,
    }
    let around = scan.blocks.clone();
    scan.blocks.start_body(line);
    let lines = scan.text[scan.next..].split_inclusive('\n').map(|line| scan.blocks.inside(line));
    let mut body: Vec<&str> = lines.map_while(|(inside, is_inside)| is_inside.then_some(inside)).collect();
    scan.blocks = around;
    while body.pop_if(|line| line.trim().is_empty()).is_some() {}
    let last = body.last().map_or(line.text, |last| last.trim_end());
    call.text = Some(scan.source.joined([&line.text[..0]].into_iter().chain(body)));
    add(scan, line, last, call, flags.contains('!'));
    Some(())
}

/// `::: name` or `## ::: name`, and the options that are indented below it, on a site whose MkDocs has filled those.
pub fn docstring<'a>(scan: &mut Scan<'a>, line: Line<'a>) -> Option<()> {
    let name = line.text.trim_start_matches('#').trim_start().strip_prefix(":::")?;
    scan.nested.context.answers.filter(|answers| answers.takes("docstring") && !name.trim().is_empty())?;
    let lines = scan.text[scan.next..].split_inclusive('\n').map(|line| scan.blocks.inside(line));
    let mut lines = lines.map_while(|(inside, is_inside)| is_inside.then_some(inside)).peekable();
    // A blank line may part the name from its options.
    let has_gap = lines.next_if(|line| line.trim().is_empty()).is_some();
    let is_option =
        |line: &&str| ["handler:", "options:"].iter().any(|key| line.trim_start().starts_with(key));
    let has_options = !has_gap || lines.peek().is_some_and(is_option);
    let is_indented = |own: &&str| {
        has_options
            && !own.trim().is_empty()
            && own.starts_with([' ', '\t'])
            && indentation(own) > line.indent
    };
    let options: Vec<&str> = lines.take_while(is_indented).collect();
    let end = scan.range(options.last().map_or(line.text, |last| last.trim_end())).end;
    let mut call = Call::block(DOCSTRING, scan.source.span_of(line.text));
    call.text =
        Some(Expanded::generated(&format!("{}\n{}", line.text.trim_end(), options.concat()), &call.span));
    scan.lift(line, scan.range(line.text).start..end, call.into());
    Some(())
}

/// `/// note | Title`, its options, and the lines up to as many slashes.
pub fn slashed_block<'a>(scan: &mut Scan<'a>, line: Line<'a>) -> Option<()> {
    let (slashes, rest) = line.text.split_at(line.text.find(|c| c != '/')?);
    let (name, title) = rest.split_once('|').map_or((rest.trim(), ""), |it| (it.0.trim(), it.1.trim()));
    if name.is_empty()
        || !is_word(name)
        || !line.verbatim.is_empty()
        || scan.next < scan.mkdocs.unclosed_until
    {
        return None;
    }
    let closes = |Line { kind, text, indent, .. }| {
        text == slashes && NOT_CODE.contains(&kind) && indent < line.indent + INDENT
    };
    let mut body = Vec::new();
    let closing = scan
        .ahead()
        .take_while(|it| it.is_inside || it.line.kind == LineKind::Continuation)
        .inspect(|it| body.push(it.inside))
        .find(|it| closes(it.line));
    let Some(closing) = closing else {
        scan.mkdocs.unclosed_until = body.last().map_or(0, |last| scan.range(last).end);
        return None;
    };
    body.pop();
    let component = match name {
        "tab" | "details" | "admonition" => name,
        "html" | "define" | "caption" | "figure-caption" | "table-caption" => "group",
        _ => "admonition",
    };
    let mut call = Call::block(component, scan.source.span_of(line.text));
    call.options.extend((component != name).then(|| ("kind".to_owned(), name.to_owned())));
    call.head = (!title.is_empty() && component != "group").then(|| scan.source.joined([title]));
    // Options stand directly below the first line, and are indented.
    let options =
        body.iter().take_while(|it| indentation(it) >= line.indent + INDENT && it.contains(':')).count();
    for (name, value) in body.drain(..options).filter_map(|option| option.trim().split_once(':')) {
        let name = if name == "type" { "kind" } else { name };
        call.options.insert(0, (name.to_owned(), value.trim().trim_matches(['"', '\'']).to_lowercase()));
    }
    call.text = Some(scan.source.dedented(&body));
    let starts_set = call.value("new") == Some("true");
    add(scan, line, closing.line.text, call, starts_set);
    Some(())
}

/// `NOTE: **Title.** Words` and the rest of its paragraph or quote. In a quote, `?` or `!` before it folds the block.
pub fn callout<'a>(scan: &mut Scan<'a>, mut line: Line<'a>) -> Option<()> {
    let is_quote = scan.blocks.is_in_quote(line) && line.indent == 0;
    let fold =
        line.text.chars().next().filter(|c| is_quote && matches!(c, '?' | '!') && line.margin.ends_with('>'));
    let text = if fold.is_some() { line.text[1..].trim_start() } else { line.text };
    let (kind, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_uppercase).count());
    let mut rest = rest.strip_prefix(": ").or(rest.strip_prefix(':').filter(|rest| rest.is_empty()))?;
    if kind.len() < 2
        || !is_quote && (line.kind != LineKind::Text || scan.nested.is_quoted || line.margin.contains('>'))
    {
        return None;
    }
    let mut call =
        Call::block(if fold.is_some() { "details" } else { "admonition" }, scan.source.span_of(text));
    let kind = kind.to_lowercase();
    call.attributes.classes.extend(fold.map(|_| kind.clone()));
    let open = (fold == Some('!')).to_string();
    call.options = vec![("summary".into(), capitalize(&kind)), ("kind".into(), kind), ("open".into(), open)];
    if let Some((title, after)) = rest.trim_start().strip_prefix("**").and_then(|rest| rest.split_once("**"))
    {
        call.head = Some(scan.source.joined([title.strip_suffix('.').unwrap_or(title)]));
        rest = after;
    }
    let is_body = |it: &Ahead| {
        it.line.kind == LineKind::Continuation
            || it.is_inside && (is_quote || !it.inside.trim().is_empty() || it.line.kind == LineKind::Fenced)
    };
    let mut body = vec![&scan.text[scan.range(rest.trim_start()).start..scan.next]];
    body.extend(scan.ahead().take_while(is_body).map(|it| it.inside));
    let last = body.last()?.trim_end_matches('\n');
    (call.text, call.form.is_quote) = (Some(scan.source.joined(body)), true);
    if is_quote {
        line.text = &line.whole[line.margin.rfind('>')?..];
        scan.blocks.close_container();
    }
    add(scan, line, last, call, false);
    Some(())
}

fn is_word(text: &str) -> bool {
    text.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
}

/// Lifts a call that runs from `line` to the end of `last`. A tab joins the set that ends just before it.
fn add(scan: &mut Scan, line: Line, last: &str, mut call: Call, starts_set: bool) {
    let range = scan.range(line.text).start..scan.range(last).end;
    if call.name == "tab" {
        let set = scan.mkdocs.last_set.filter(|&(_, margin)| margin == line.margin.len() && !starts_set);
        if let Some(Found { range: before, meaning: Meaning::Call(set) }) =
            set.map(|it| &mut scan.found[it.0])
            && scan.text[before.end..range.start].chars().all(|c| c.is_whitespace() || c == '>')
        {
            before.end = range.end;
            set.form.parts.push(call);
            return scan.pass_block(line, range.end);
        }
        scan.mkdocs.last_set = Some((scan.found.len(), line.margin.len()));
        let set = Call::block("tabs", call.span.clone());
        let tab = std::mem::replace(&mut call, set);
        call.form.parts.push(tab);
    }
    scan.lift(line, range, call.into());
}
