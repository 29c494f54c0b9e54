//! MathML as Typst's maths. LaTeX and AsciiMath both become MathML, so this serves both.

use html5gum::{Token, Tokenizer};

use super::source::literal;

/// An element of MathML. A token such as `<mi>` has text, and any other has children.
#[derive(Default)]
struct Element {
    name: String,
    attributes: Vec<(String, String)>,
    text: String,
    children: Vec<Element>,
}

/// What stands between the dollars of the formula in Typst.
pub fn from_mathml(mathml: &str) -> String {
    write(&parse(mathml))
}

fn parse(mathml: &str) -> Element {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let mut open = vec![Element::default()];
    for token in Tokenizer::new(mathml).flatten() {
        let closes = match token {
            Token::StartTag(tag) => {
                let attributes =
                    tag.attributes.iter().map(|(name, value)| (text(name), text(value))).collect();
                open.push(Element { name: text(&tag.name), attributes, ..Element::default() });
                tag.self_closing
            }
            Token::String(words) => {
                open.last_mut().into_iter().for_each(|element| element.text += &text(&words));
                false
            }
            token => matches!(token, Token::EndTag(_)),
        };
        if closes
            && open.len() > 1
            && let Some(closed) = open.pop()
        {
            open.last_mut().into_iter().zip([closed]).for_each(|(parent, child)| parent.children.push(child));
        }
    }
    open.swap_remove(0)
}

impl Element {
    fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|attribute| attribute.0 == name).map(|attribute| attribute.1.as_str())
    }

    /// A property of its `style`.
    fn style(&self, property: &str) -> Option<&str> {
        let mut rules = self.get("style")?.split(';').filter_map(|rule| rule.split_once(':'));
        rules.find(|rule| rule.0.trim() == property).map(|rule| rule.1.trim())
    }

    /// A child as an argument, which may not be empty.
    fn argument(&self, index: usize) -> String {
        filled(self.children.get(index).map(write).unwrap_or_default())
    }

    /// Whether it is a bracket that grows with its row.
    fn stretches(&self) -> bool {
        let is_fence = self.text.chars().count() == 1 && "()[]{}|‖⌊⌋⌈⌉⟨⟩⟦⟧".contains(&self.text);
        self.name == "mo"
            && self.get("minsize").is_none()
            && self.get("stretchy").map_or(is_fence, |value| value == "true")
    }
}

fn filled(code: String) -> String {
    if code.is_empty() { "\"\"".into() } else { code }
}

fn write(element: &Element) -> String {
    let argument = |index| element.argument(index);
    let code = match element.name.as_str() {
        "annotation" => String::new(),
        "mi" if element.text.chars().count() > 1 => format!("upright({})", literal(&element.text)),
        "mi" if element.get("mathvariant") == Some("normal") => {
            format!("upright({})", filled(symbols(&element.text)))
        }
        "mi" | "mn" => symbols(&element.text),
        "mo" => operator(element),
        "mtext" => words(element),
        "mspace" => {
            let width = element.get("width").or(element.style("margin-left")).and_then(length);
            width.map_or(String::new(), |width| format!("#h({width});"))
        }
        "msub" => format!("attach(scripts({}), b: {})", argument(0), argument(1)),
        "msup" => format!("attach(scripts({}), t: {})", argument(0), argument(1)),
        "msubsup" => format!("attach(scripts({}), b: {}, t: {})", argument(0), argument(1), argument(2)),
        "munder" => decorated(element, "b"),
        "mover" => decorated(element, "t"),
        "munderover" => format!("attach({}, b: {}, t: {})", with_limits(element), argument(1), argument(2)),
        "mmultiscripts" => multiscripts(element),
        "msqrt" => format!("sqrt({})", filled(row(&element.children))),
        "mroot" => format!("root({}, {})", argument(1), argument(0)),
        "mfrac" if element.get("linethickness").is_some_and(|width| length(width).is_none()) => {
            format!("vec(delim: #none, {}, {})", argument(0), argument(1))
        }
        "mfrac" => format!("frac({}, {})", argument(0), argument(1)),
        "mphantom" => format!("#hide(${}$);", row(&element.children)),
        "menclose" => {
            let strikes = |stroke| element.get("notation").is_some_and(|notation| notation.contains(stroke));
            let option = match (strikes("updiagonal"), strikes("downdiagonal")) {
                (true, true) => ", cross: #true",
                (true, false) => "",
                (false, true) => ", inverted: #true",
                (false, false) => ", angle: #90deg",
            };
            format!("cancel({}{option})", filled(row(&element.children)))
        }
        "mtable" => table(element),
        _ => row(&element.children),
    };
    styled(element, code)
}

/// Applies the size and colour that an element sets.
fn styled(element: &Element, code: String) -> String {
    let size = match (element.get("scriptlevel"), element.get("displaystyle")) {
        _ if code.is_empty() || element.name == "mtable" => None,
        (Some("1"), _) => Some("script"),
        (Some("2"), _) => Some("sscript"),
        (_, Some("true")) => Some("display"),
        (_, Some("false")) => Some("inline"),
        _ => None,
    };
    let code = size.map_or(code.clone(), |size| format!("{size}({code})"));
    let colour = element.style("color").and_then(|colour| colour.strip_prefix('#'));
    match colour.filter(|hex| hex.len() == 6 && hex.bytes().all(|digit| digit.is_ascii_hexdigit())) {
        Some(hex) => format!("#text(fill: rgb(\"#{hex}\"), ${code}$);"),
        None => code,
    }
}

fn row(children: &[Element]) -> String {
    let is_fenced = children.len() > 1
        && [children.first(), children.last()].into_iter().flatten().any(Element::stretches);
    let mut code = String::new();
    for (index, child) in children.iter().enumerate() {
        let is_middle = is_fenced && child.stretches() && index > 0 && index + 1 < children.len();
        join(&mut code, &if is_middle { format!("mid({})", write(child)) } else { write(child) });
    }
    if is_fenced && !code.is_empty() { format!("lr({code})") } else { code }
}

/// Appends an item. Letters must be kept apart, but beside a string a space would be shown.
fn join(code: &mut String, item: &str) {
    if code.ends_with(|c: char| c.is_ascii_alphanumeric())
        && item.starts_with(|c: char| c.is_ascii_alphanumeric())
    {
        *code += if item.contains('"') { "/**/" } else { " " };
    }
    *code += item;
}

/// Each character as itself, with no meaning as syntax.
fn symbols(text: &str) -> String {
    if text.bytes().all(|byte| byte.is_ascii_digit()) {
        return text.to_owned();
    }
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        return literal(text);
    }
    let mut code = String::new();
    for c in text.chars() {
        match c {
            // Invisible operators, and the choice between two forms of a script letter.
            '\u{2061}'..='\u{2064}' | '\u{fe00}'..='\u{fe0f}' => {}
            '\u{338}' if !code.is_empty() => code = format!("cancel({code})"),
            _ if c.is_ascii_alphanumeric() => join(&mut code, c.encode_utf8(&mut [0; 4])),
            _ if c.is_ascii_punctuation() => code.extend(['\\', c]),
            _ => code += &format!("\\u{{{:x}}}", u32::from(c)),
        }
    }
    code
}

fn operator(element: &Element) -> String {
    let text = &element.text;
    if text.chars().any(|c| c.is_ascii_alphabetic()) {
        // Typst gives a function's name its thin spaces, and keeps its scripts beside it.
        if ["lspace", "rspace"].iter().all(|side| matches!(element.get(side), None | Some("0" | "0.1667em")))
        {
            return format!("op({})", literal(text));
        }
        let space =
            |side| element.get(side).and_then(length).map_or(String::new(), |width| format!("#h({width});"));
        return format!(
            "{}class(\"normal\", upright({})){}",
            space("lspace"),
            literal(text),
            space("rspace")
        );
    }
    let symbol = symbols(text);
    if symbol.is_empty() {
        return symbol;
    }
    if let Some(size) = element.get("minsize").and_then(length) {
        return format!("lr({symbol}, size: #{size})");
    }
    // Typst spaces an operator by its class, which the author may have changed.
    let class = match (element.get("lspace"), element.get("rspace")) {
        _ if element.stretches() || "∑∏∐∫∬∭∮⋀⋁⋂⋃⨀⨁⨂⨄⨆".contains(text.as_str()) =>
        {
            return symbol;
        }
        (Some("0"), Some("0")) => "normal",
        (Some("0.2222em"), Some("0.2222em")) => "binary",
        (Some("0.2778em"), Some("0.2778em")) => "relation",
        _ => return symbol,
    };
    format!("class(\"{class}\", {symbol})")
}

/// Text in a formula, in the styles that the HTML elements within it give.
fn words(element: &Element) -> String {
    let mut code = if element.text.is_empty() { String::new() } else { literal(&element.text) };
    element.children.iter().for_each(|child| join(&mut code, &words(child)));
    match element.name.as_str() {
        _ if code.is_empty() => code,
        "b" => format!("bold({code})"),
        "i" | "em" => format!("italic({code})"),
        "code" => format!("mono({code})"),
        "u" => format!("underline({code})"),
        "s" => format!("cancel({code}, angle: #90deg)"),
        _ if element.get("class").is_some_and(|class| class.contains("sans")) => format!("sans({code})"),
        _ => code,
    }
}

/// A length that is not zero, in a unit of Typst's.
fn length(css: &str) -> Option<String> {
    let (number, unit) = css.split_at(css.find(|c: char| c.is_ascii_alphabetic())?);
    let ems = match unit {
        "em" | "rem" => 1.0,
        "ex" | "ch" => 0.45,
        "px" => 1.0 / 16.0,
        "pt" => 0.1,
        _ => return None,
    };
    let ems = number.parse::<f64>().ok()? * ems;
    (ems != 0.0 && ems.is_finite()).then(|| format!("({ems:.4}em)"))
}

/// The base of an under- or overscript. Those of a sum or limit stand beside it within a line.
fn with_limits(element: &Element) -> String {
    let moves = element.children.first().is_some_and(|base| {
        let is_large = !base.text.is_empty() && "∑∏∐⋀⋁⋂⋃⨀⨁⨂⨄⨆".contains(&base.text);
        base.get("movablelimits").map_or(is_large, |moves| moves == "true")
    });
    format!("limits({}, inline: #{})", element.argument(0), !moves)
}

/// A base with a mark or script over it (`t`) or under it (`b`).
fn decorated(element: &Element, side: &str) -> String {
    let (base, mark) = (element.argument(0), element.children.get(1).filter(|mark| mark.name == "mo"));
    let is_accent = element.get("accent").or(element.get("accentunder")).is_some();
    let function = match (mark.map_or("", |mark| mark.text.as_str()), side) {
        ("⏞", _) => "overbrace",
        ("⏟", _) => "underbrace",
        ("⎴", _) => "overbracket",
        ("⎵", _) => "underbracket",
        ("⏜", _) => "overparen",
        ("⏝", _) => "underparen",
        ("‾" | "\u{305}" | "_" | "\u{332}", "t") => "overline",
        ("‾" | "\u{305}" | "_" | "\u{332}", _) => "underline",
        (mark, "t") if is_accent && mark.chars().count() == 1 => {
            return format!("accent({base}, {})", literal(combining(mark)));
        }
        _ => return format!("attach({}, {side}: {})", with_limits(element), element.argument(1)),
    };
    format!("{function}({base})")
}

/// The combining form of an accent.
fn combining(mark: &str) -> &str {
    match mark {
        "^" | "ˆ" => "\u{302}",
        "~" | "˜" => "\u{303}",
        "¯" | "ˉ" => "\u{304}",
        "˘" => "\u{306}",
        "˙" => "\u{307}",
        "¨" => "\u{308}",
        "˚" => "\u{30a}",
        "ˇ" => "\u{30c}",
        "´" | "ˊ" => "\u{301}",
        "`" | "ˋ" => "\u{300}",
        "→" => "\u{20d7}",
        "←" => "\u{20d6}",
        "↔" => "\u{20e1}",
        _ => mark,
    }
}

fn multiscripts(element: &Element) -> String {
    let mut code = format!("attach({}", element.argument(0));
    let scripts = element.children.get(1..).unwrap_or_default().split(|child| child.name == "mprescripts");
    for (scripts, corners) in scripts.zip([["br", "tr"], ["bl", "tl"]]) {
        for (script, corner) in scripts.iter().zip(corners) {
            code += &format!(", {corner}: {}", filled(write(script)));
        }
    }
    code + ")"
}

fn table(element: &Element) -> String {
    let size = match (element.get("displaystyle"), element.get("scriptlevel")) {
        (Some("true"), _) => "display",
        (_, Some("1" | "2")) => "script",
        _ => "inline",
    };
    // A closing rule is the top border of an empty row.
    let is_filler = |row: &Element| row.children.iter().all(|cell| cell.children.is_empty());
    let shown = element.children.iter().rposition(|row| !is_filler(row)).map_or(0, |last| last + 1);
    if shown == 0 {
        return String::new();
    }
    let (mut across, mut down) = (Vec::new(), Vec::new());
    down.extend(element.style("border-left").map(|_| 0));
    across.extend(element.style("border-top").map(|_| 0));
    let (mut rows, mut is_joined) = (Vec::new(), false);
    for (y, line) in element.children.iter().enumerate() {
        let mut cells = Vec::new();
        for (x, cell) in line.children.iter().enumerate() {
            across.extend(cell.style("border-top").map(|_| y.min(shown)));
            down.extend(cell.style("border-right").filter(|_| y < shown).map(|_| x + 1));
            // The columns of `aligned` come in pairs that read as one line.
            let joins = cell.style("padding-left") == Some("0");
            is_joined |= joins;
            let gap = if x > 0 && !joins && is_joined { "quad " } else { "" };
            let code =
                format!("{gap}{size}({}{})", if joins { "\"\"" } else { "" }, filled(row(&cell.children)));
            cells.push(match cell.style("text-align") {
                Some("left") => format!("&{code}"),
                Some("right") => format!("{code}&"),
                _ => code,
            });
        }
        rows.extend((y < shown).then(|| filled(cells.join(", "))));
    }
    // Typst draws rules only between cells, so those around them are a box's.
    let width = element.children.iter().map(|line| line.children.len()).max().unwrap_or(0);
    let sides =
        [("top", &across, 0), ("bottom", &across, shown), ("left", &down, 0), ("right", &down, width)];
    let frame: String = sides
        .iter()
        .filter(|(_, lines, at)| lines.contains(at))
        .map(|(side, ..)| format!("{side}: 0.05em,"))
        .collect();
    across.retain(|line| (1..shown).contains(line));
    down.retain(|line| (1..width).contains(line));
    let list = |mut lines: Vec<usize>| {
        lines.sort_unstable();
        lines.dedup();
        lines.iter().map(|line| format!("{line},")).collect::<String>()
    };
    let gaps = format!(
        "column-gap: #{}em, row-gap: #{}em",
        if is_joined { 0.0 } else { 0.9 },
        if size == "display" { 0.55 } else { 0.25 }
    );
    let rules = match across.is_empty() && down.is_empty() {
        true => String::new(),
        false => format!(" augment: #(hline: ({}), vline: ({})),", list(across), list(down)),
    };
    let matrix = format!("mat(delim: #none, {gaps},{rules} {})", rows.join("; "));
    if frame.is_empty() {
        matrix
    } else {
        format!(
            "#box(stroke: ({frame}), inset: 0.35em, text(top-edge: \"bounds\", bottom-edge: \"bounds\", ${matrix}$));"
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use bindery_draw::math::to_mathml;
    use bindery_model::Notation;

    fn typst(latex: &str) -> String {
        from_mathml(&to_mathml(latex, Notation::Latex, true).unwrap())
    }

    #[test]
    fn structure_becomes_calls() {
        assert_eq!(typst(r"\frac{ab}{\sqrt{2}}"), "frac(a b, sqrt(2))");
        assert_eq!(typst(r"x_i^2"), "attach(scripts(x), b: i, t: 2)");
        assert_eq!(typst(r"\left(x\right)"), r"lr(\(x\))");
    }

    #[test]
    fn no_character_of_the_author_is_syntax() {
        // As in TeX, a straight quote is a closing one.
        assert_eq!(typst(r#"\text{"\#x}"#), "\"”#x\"");
        assert!(typst(r"a \# b \$ c").contains(r"\#b"));
    }
}
