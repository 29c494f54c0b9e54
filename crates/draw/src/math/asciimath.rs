//! AsciiMath as LaTeX. Every text is a formula in this language, so only the limits can refuse one.

use std::iter::Peekable;
use std::vec::IntoIter;

use super::asciimath_symbols::{self, Role};
use super::{MAX_NESTING, TOO_DEEP};

struct Token {
    role: Role,
    latex: String,
}

/// A part of a formula.
#[derive(Default)]
struct Node {
    latex: String,
    /// For brackets: the opening one, and what they hold, cut at its commas.
    group: Option<(String, Vec<String>)>,
}

struct Parser {
    tokens: Peekable<IntoIter<Token>>,
    depth: usize,
}

pub(super) fn to_latex(source: &str) -> Result<String, String> {
    let mut tokens = tokens(source);
    pair_bars(&mut tokens);
    let mut parser = Parser { tokens: tokens.into_iter().peekable(), depth: 0 };
    let mut latex = joined(&parser.sequence()?);
    while let Some(stray) = parser.tokens.next() {
        let bracket = if stray.latex == "." { "" } else { &stray.latex };
        latex += &format!("{bracket} {}", joined(&parser.sequence()?));
    }
    Ok(latex)
}

fn tokens(source: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut rest = source.trim_start();
    while !rest.is_empty() {
        let (role, latex, after) = token(rest);
        if !latex.is_empty() {
            tokens.push(Token { role, latex });
        }
        // As in Asciidoctor, a blank line starts a new line of the formula.
        rest = after.trim_start();
        if after[..after.len() - rest.len()].matches('\n').count() > 1 {
            tokens.push(Token { role: Role::Constant, latex: r"\\".into() });
        }
    }
    tokens
}

/// The first token of `source`, and what follows it.
fn token(source: &str) -> (Role, String, &str) {
    if let Some((text, rest)) = source.strip_prefix('"').and_then(|rest| rest.split_once('"')) {
        return (Role::Constant, words(text), rest);
    }
    match asciimath_symbols::longest(source) {
        Some((length, Role::Verbatim, name)) => {
            let rest = source[length..].trim_start();
            let pair = ["()", "[]", "{}"].iter().find(|pair| rest.starts_with(&pair[..1]));
            let (text, rest) = match pair {
                Some(pair) => rest[1..].split_once(&pair[1..]).unwrap_or((&rest[1..], "")),
                None => return (Role::Constant, words(&source[..length]), rest),
            };
            if name == "text" {
                return (Role::Constant, words(text), rest);
            }
            let colour: String = text.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '#').collect();
            (Role::Unary, format!("{{\\color{{{colour}}}#1}}"), rest)
        }
        Some((length, role, latex)) => (role, latex.into(), &source[length..]),
        None if let Some(rest) = source.strip_prefix('\\') => {
            let latex = rest.chars().next().map_or("", |next| match next {
                ' ' => r"\ ",
                '\n' => r"\\",
                _ => "",
            });
            (Role::Constant, latex.into(), rest)
        }
        None => {
            let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
            let whole = digits(source);
            let fraction = source[whole..].strip_prefix('.').map(digits).filter(|&count| count > 0);
            let number = whole + fraction.map_or(0, |count| count + 1);
            let (latex, rest) = source.split_at(number.max(source.ceil_char_boundary(1)));
            (Role::Constant, latex.into(), rest)
        }
    }
}

fn words(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '\\' => r"{\textbackslash}".into(),
        '{' | '}' | '$' | '%' => format!("\\{c}"),
        _ => c.to_string(),
    });
    format!("\\text{{{}}}", escaped.collect::<String>())
}

/// Two bars within the same brackets, with no comma between them, are brackets themselves.
fn pair_bars(tokens: &mut [Token]) {
    let (mut waiting, mut outer) = (None::<usize>, Vec::new());
    for at in 0..tokens.len() {
        match (tokens[at].role, tokens[at].latex.as_str(), waiting) {
            (Role::Open, ..) => outer.push(waiting.take()),
            (Role::Close, ..) => waiting = outer.pop().flatten(),
            (_, ",", _) => waiting = None,
            (_, "|", Some(open)) if open + 1 < at => {
                (tokens[open].role, tokens[at].role, waiting) = (Role::Open, Role::Close, None);
            }
            (_, "|", _) => waiting = Some(at),
            _ => {}
        }
    }
}

fn joined(nodes: &[Node]) -> String {
    nodes.iter().map(|node| node.latex.as_str()).collect::<Vec<_>>().join(" ")
}

impl Node {
    fn new(latex: String) -> Self {
        Self { latex, group: None }
    }

    /// Its LaTeX as an argument, where plain brackets only group.
    fn bare(self) -> String {
        match self.group {
            Some((open, cells)) if ["(", "[", r"\{"].contains(&open.as_str()) => cells.join(" , "),
            _ => self.latex,
        }
    }
}

impl Parser {
    /// Everything up to a closing bracket.
    fn sequence(&mut self) -> Result<Vec<Node>, String> {
        let mut nodes = Vec::new();
        while self.tokens.peek().is_some_and(|token| token.role != Role::Close) {
            let mut node = self.scripted(Self::simple)?;
            if self.take_infix("/") {
                node = Node::new(format!(
                    "\\frac{{{}}}{{{}}}",
                    node.bare(),
                    self.scripted(Self::signed)?.bare()
                ));
            }
            nodes.push(node);
        }
        Ok(nodes)
    }

    fn take_infix(&mut self, sign: &str) -> bool {
        self.tokens.next_if(|token| token.role == Role::Infix && token.latex == sign).is_some()
    }

    fn scripted(&mut self, base: fn(&mut Self) -> Result<Node, String>) -> Result<Node, String> {
        let base = base(self)?;
        let mut scripts = String::new();
        for sign in ["_", "^"] {
            if self.take_infix(sign) {
                scripts += &format!("{sign}{{{}}}", self.signed()?.bare());
            }
        }
        if scripts.is_empty() {
            return Ok(base);
        }
        // Without braces an operator such as `sum` keeps its limits above and below.
        let is_one_atom = !base.latex.contains(' ') || base.latex.contains("brace{");
        Ok(Node::new(if is_one_atom {
            base.latex + &scripts
        } else {
            format!("{{{}}}{scripts}", base.latex)
        }))
    }

    /// After `_`, `^` or `/`, a minus belongs to what follows it.
    fn signed(&mut self) -> Result<Node, String> {
        match self.tokens.next_if(|token| token.latex == "-") {
            Some(_) => Ok(Node::new(format!("- {}", self.simple()?.latex))),
            None => self.simple(),
        }
    }

    fn simple(&mut self) -> Result<Node, String> {
        let Some(Token { role, latex }) = self.tokens.next_if(|token| token.role != Role::Close) else {
            return Ok(Node::new("{}".into()));
        };
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(TOO_DEEP.into());
        }
        let node = match role {
            Role::Open => self.group(latex)?,
            Role::Function if self.has_argument(&latex) => {
                Node::new(format!("{latex} {}", self.simple()?.latex))
            }
            Role::Unary | Role::Binary => {
                // The last `#1` is the argument: an earlier one may start a colour.
                let (before, after) = latex.rsplit_once("#1").unwrap_or((&latex, ""));
                let first = self.simple()?.bare();
                let second = if role == Role::Binary { self.simple()?.bare() } else { String::new() };
                Node::new(format!("{before}{first}{}", after.replace("#2", &second)))
            }
            Role::Infix if latex != "/" => Node::new(words(&latex)),
            _ if latex == "'" => Node::new(r"{}'".into()),
            _ => Node::new(latex),
        };
        self.depth -= 1;
        Ok(node)
    }

    fn has_argument(&mut self, function: &str) -> bool {
        self.tokens.peek().is_some_and(|next| match function {
            "f" | "g" => next.latex == "(",
            _ => !matches!(next.role, Role::Infix | Role::Close) && next.latex != ",",
        })
    }

    fn group(&mut self, open: String) -> Result<Node, String> {
        let nodes = self.sequence()?;
        let close = self.tokens.next().map(|token| token.latex);
        let parts: Vec<_> = nodes.split(|node| node.latex == ",").collect();
        let fenced =
            |inside: &str| format!("\\left{open} {inside} \\right{}", close.as_deref().unwrap_or("."));
        // `{(a, b), (c, d)}` is a set of pairs.
        if let Some(rows) = matrix_rows(&parts).filter(|_| close.as_deref() != Some(r"\}")) {
            let align = if close.as_deref() == Some(".") { "l" } else { "c" }.repeat(rows[0].len());
            let rows: Vec<_> = rows.iter().map(|row| row.join(" & ")).collect();
            return Ok(Node::new(fenced(&format!(
                "\\begin{{array}}{{{align}}}{}\\end{{array}}",
                rows.join(r" \\ ")
            ))));
        }
        let latex = fenced(&joined(&nodes));
        let cells = parts.into_iter().map(joined).collect();
        Ok(Node { latex, group: Some((open, cells)) })
    }
}

/// Two or more lists of one length, in the same round or square brackets, are a matrix.
fn matrix_rows<'a>(parts: &[&'a [Node]]) -> Option<Vec<&'a [String]>> {
    let groups = parts.iter().map(|part| if let [only] = part { only.group.as_ref() } else { None });
    let groups: Vec<_> = groups.collect::<Option<_>>()?;
    let (open, first) = groups.first()?;
    let is_regular = groups.iter().all(|(other, cells)| other == open && cells.len() == first.len());
    (groups.len() > 1 && is_regular && (open == "(" || open == "["))
        .then(|| groups.iter().map(|(_, cells)| &cells[..]).collect())
}
