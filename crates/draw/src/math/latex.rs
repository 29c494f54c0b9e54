//! LaTeX as people write it for MathJax and KaTeX, rewritten into what `math-core` reads.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Labels, MAX_LENGTH, TOO_LONG, macros};

const MAX_WORK: usize = 4 * MAX_LENGTH;
const TEXT_COMMANDS: &[&str] =
    &[r"\text", r"\textrm", r"\textit", r"\textbf", r"\texttt", r"\textsf", r"\emph"];

/// Commands that last to the end of their group or cell.
const SWITCHES: &str = r"\displaystyle \textstyle \scriptstyle \scriptscriptstyle \color \rm \bf \it \sf \tt \cal
    \tiny \scriptsize \footnotesize \small \normalsize \large \Large \LARGE \huge \Huge";

type Tokens<'a> = Vec<&'a str>;

/// What the tokens in a pair of braces, fences or dollars, or an environment, are.
#[derive(Clone, Copy, PartialEq)]
enum Mode<'a> {
    Math,
    Cells,
    /// The rest of a cell after a switch, in braces of ours: the library lets a switch swallow `&` and `\\`.
    Switched,
    /// Words, with the command that began them unless these are inner braces.
    Text(Option<&'a str>),
    /// `$…$` within the argument of this text command.
    MathInText(&'a str),
}

struct Definition<'a> {
    arguments: usize,
    /// The value of an optional first argument.
    default: Option<Tokens<'a>>,
    body: Tokens<'a>,
}

#[derive(Default)]
struct Rewriter<'a> {
    /// The tokens still to read, with the next one last.
    input: Tokens<'a>,
    output: String,
    definitions: FxHashMap<&'a str, Rc<Definition<'a>>>,
    modes: Vec<Mode<'a>>,
    /// The environment that a `\\` or `&` outside any other calls for.
    wrapper: Option<&'static str>,
    /// Tokens put into the input so far, which bounds a macro that calls itself.
    work: usize,
    labels: Option<&'a Labels>,
    /// The number to show at the end of the current row, and how many modes are open around that row.
    number: Option<(&'a str, usize)>,
}

pub(super) fn simplify(source: &str, labels: &Labels) -> Result<String, String> {
    let mut rewriter = Rewriter { labels: Some(labels), ..Rewriter::default() };
    rewriter.unread(tokens(without_delimiters(source)))?;
    while let Some(token) = rewriter.input.pop() {
        rewriter.token(token)?;
        if rewriter.output.len() > MAX_LENGTH || rewriter.work > MAX_WORK {
            return Err(TOO_LONG.into());
        }
    }
    rewriter.end_cell();
    rewriter.end_row();
    let latex = rewriter.output;
    Ok(rewriter.wrapper.map_or(latex.clone(), |name| format!("\\begin{{{name}}}{latex}\\end{{{name}}}")))
}

/// Older AsciiDoc, and text pasted from elsewhere, carry delimiters of their own.
fn without_delimiters(source: &str) -> &str {
    [("$$", "$$"), ("$", "$"), (r"\(", r"\)"), (r"\[", r"\]")]
        .iter()
        .find_map(|(open, close)| source.strip_prefix(open)?.strip_suffix(close))
        .unwrap_or(source)
}

/// Commands and single characters, without comments.
fn tokens(mut latex: &str) -> Tokens<'_> {
    let mut tokens = Vec::new();
    while let Some(first) = latex.chars().next() {
        let rest = &latex[first.len_utf8()..];
        let length = match (first, rest.bytes().take_while(u8::is_ascii_alphabetic).count()) {
            ('%', _) => latex.find('\n').map_or(latex.len(), |end| end + 1),
            ('\\', 0) => 1 + rest.chars().next().map_or(0, char::len_utf8),
            ('\\', letters) => {
                let can_star = ["operatorname", "hspace", "tag", "newcommand", "DeclareMathOperator"];
                1 + letters
                    + usize::from(can_star.contains(&&rest[..letters]) && rest[letters..].starts_with('*'))
            }
            _ => first.len_utf8(),
        };
        if first != '%' {
            tokens.push(if first.is_whitespace() { " " } else { &latex[..length] });
        }
        latex = &latex[length..];
    }
    tokens
}

fn is_word(token: &str) -> bool {
    token.starts_with('\\') && token.ends_with(|c: char| c.is_ascii_alphabetic())
}

impl<'a> Definition<'a> {
    /// A definition that takes as many arguments as its body uses.
    fn of(body: Tokens<'a>) -> Self {
        let arguments =
            body.windows(2).filter(|pair| pair[0] == "#").filter_map(|pair| pair[1].parse().ok()).max();
        Self { arguments: arguments.unwrap_or(0), default: None, body }
    }
}

impl<'a> Rewriter<'a> {
    fn token(&mut self, token: &'a str) -> Result<(), String> {
        if let Some(definition) = self.definition(token) {
            return self.expand(token, &definition);
        }
        if ["&", r"\\", r"\newline", r"\end"].contains(&token) {
            self.end_cell();
            if token != "&" {
                self.end_row();
            }
        } else if matches!(self.modes.last(), None | Some(Mode::Cells))
            && is_word(token)
            && SWITCHES.split_whitespace().any(|switch| switch == token)
        {
            self.open(Mode::Switched);
        }
        let mode = self.modes.last().copied();
        let in_text = matches!(mode, Some(Mode::Text(_)));
        match (token, mode) {
            ("{", _) => self.open(if in_text { Mode::Text(None) } else { Mode::Math }),
            (r"\left", _) => {
                self.modes.push(Mode::Math);
                self.emit(token);
            }
            ("}" | r"\right", _) => {
                self.modes.pop();
                self.emit(token);
            }
            ("$" | r"\(", Some(Mode::Text(Some(command)))) => {
                self.modes.push(Mode::MathInText(command));
                self.emit("}");
            }
            ("$" | r"\)", Some(Mode::MathInText(command))) => {
                self.modes.pop();
                self.emit(command);
                self.emit("{");
            }
            // MathJax takes these as they are, and identifiers are full of them.
            ("_" | "&" | "#", _) if in_text => self.emit_in_text(&format!("\\{token}")),
            (r"\_" | r"\&" | r"\#" | r"\%" | r"\$" | r"\{" | r"\}", _) if in_text => self.emit_in_text(token),
            ("^", _) if in_text => self.emit_in_text(r"\textasciicircum"),
            _ if TEXT_COMMANDS.contains(&token) => {
                self.emit(token);
                if self.take("{") {
                    self.open(Mode::Text((!in_text).then_some(token)));
                }
            }
            (r"\\" | r"\newline", _) if !in_text => self.line_break(),
            ("&", None) => {
                self.wrapper = Some("aligned");
                self.emit(token);
            }
            _ if is_word(token.trim_end_matches('*')) => self.command(token)?,
            _ => self.emit(token),
        }
        Ok(())
    }

    fn command(&mut self, name: &'a str) -> Result<(), String> {
        match name {
            r"\begin" | r"\end" => self.environment(name)?,
            r"\newcommand"
            | r"\newcommand*"
            | r"\renewcommand"
            | r"\providecommand"
            | r"\def"
            | r"\gdef"
            | r"\DeclareMathOperator"
            | r"\DeclareMathOperator*" => self.define(name)?,
            r"\require" => drop(self.argument(name)?),
            r"\label" => {
                let label = self.argument(name)?.concat();
                let number =
                    self.labels.and_then(|labels| labels.get(&label)).filter(|number| !number.is_tag);
                self.number = number.map(|number| (&*number.text, self.modes.len())).or(self.number);
            }
            r"\ref" | r"\eqref" => {
                let label = self.argument(name)?.concat();
                let number =
                    self.labels.and_then(|labels| labels.get(&label)).map_or("??", |number| &number.text);
                let (open, close) = if name == r"\ref" { (r"\text{", "}") } else { (r"\text{(", ")}") };
                self.unread([open, number, close].map(tokens).concat())?;
            }
            r"\tag" => self.expand(name, &Definition::of(tokens(r"\qquad\text{(#1)}")))?,
            r"\tag*" => self.expand(name, &Definition::of(tokens(r"\qquad\text{#1}")))?,
            r"\color" if self.peek() == Some("{") => {
                let colour = self.argument(name)?.concat();
                self.output += &match colour.strip_prefix('#') {
                    Some(hex) if hex.len() == 3 => {
                        format!("\\color[HTML]{{{}}}", hex.chars().flat_map(|c| [c, c]).collect::<String>())
                    }
                    Some(hex) => format!("\\color[HTML]{{{hex}}}"),
                    None => format!("\\color{{{colour}}}"),
                };
            }
            r"\operatorname" | r"\operatorname*" | r"\operatornamewithlimits" => {
                // The library writes an operator's name into the page unescaped.
                let text = self.argument(name)?;
                let is_plain = |token: &&str| {
                    token.chars().all(char::is_alphanumeric) || [" ", "-", ".", r"\,", r"\_"].contains(token)
                };
                if text.iter().all(is_plain) {
                    self.output += &format!("{name}{{{}}}", text.concat());
                } else {
                    self.unread([tokens(r"\mathop{\mathrm{"), text, tokens("}}")].concat())?;
                }
            }
            _ => self.emit(name),
        }
        Ok(())
    }

    fn environment(&mut self, command: &str) -> Result<(), String> {
        let name = self.argument(command)?.concat();
        let name = name.trim().trim_end_matches('*');
        let (begin, end) = macros::environment(name);
        if command == r"\end" {
            self.modes.pop_if(|_| !end.is_empty());
            self.output += &end;
            return Ok(());
        }
        self.modes.extend((!begin.is_empty()).then_some(Mode::Cells));
        self.output += &begin;
        if name.starts_with("align") && name.ends_with("at") {
            self.argument(command)?;
        } else if name.ends_with("array") && name != "eqnarray" {
            self.optional();
            let columns = self.argument(command)?.concat().replace("@{}", "");
            // The library repeats every rule in every row.
            if columns.split(['l', 'c', 'r']).any(|rules| rules.matches(['|', ':']).count() > 4) {
                return Err("it exceeds the limit of 4 rules between two columns".into());
            }
            self.output += &format!("{{{columns}}}");
        }
        Ok(())
    }

    fn end_cell(&mut self) {
        if self.modes.pop_if(|mode| *mode == Mode::Switched).is_some() {
            self.emit("}");
        }
    }

    fn end_row(&mut self) {
        if let Some((number, _)) = self.number.take_if(|(_, depth)| self.modes.len() <= *depth) {
            self.output += &format!(r"\qquad\text{{({number})}}");
        }
    }

    fn line_break(&mut self) {
        // `\\[2pt]` only asks for more room, but `\\ [a, b]` starts the next row.
        if self.input.last() == Some(&"[") {
            let before = self.input.iter().rev().take(16).take_while(|&&token| token != "]");
            let length: String = before.copied().collect();
            if ["pt", "em", "ex", "mm", "cm", "in"].iter().any(|unit| length.ends_with(unit)) {
                self.optional();
            }
        }
        if matches!(self.peek(), None | Some(r"\end")) {
            return;
        }
        if self.modes.is_empty() {
            self.wrapper.get_or_insert("gathered");
        }
        self.emit(r"\\");
    }

    fn define(&mut self, command: &str) -> Result<(), String> {
        let name = self.argument(command)?.into_iter().find(|token| token.starts_with('\\'));
        let name = name.ok_or_else(|| format!("`{command}` needs the name of a command"))?;
        let mut arguments = self.optional().and_then(|count| count.concat().trim().parse().ok()).unwrap_or(0);
        let default = self.optional();
        while self.take("#") {
            self.input.pop();
            arguments += 1;
        }
        let mut body = self.argument(command)?;
        if let Some(star) = command.strip_prefix(r"\DeclareMathOperator") {
            let operator = if star.is_empty() { r"\operatorname{" } else { r"\operatorname*{" };
            body = [tokens(operator), body, vec!["}"]].concat();
        }
        self.definitions.insert(name, Rc::new(Definition { arguments, default, body }));
        Ok(())
    }

    fn definition(&self, token: &str) -> Option<Rc<Definition<'a>>> {
        token.strip_prefix('\\')?;
        self.definitions.get(token).cloned().or_else(|| {
            let (_, body) = macros::COMMANDS.iter().find(|(name, _)| *name == token)?;
            Some(Rc::new(Definition::of(tokens(body))))
        })
    }

    fn expand(&mut self, name: &str, definition: &Definition<'a>) -> Result<(), String> {
        let mut arguments = Vec::new();
        if let Some(default) = &definition.default {
            arguments.push(self.optional().unwrap_or_else(|| default.clone()));
        }
        while arguments.len() < definition.arguments {
            arguments.push(self.argument(name)?);
        }
        self.work += arguments.iter().map(Vec::len).sum::<usize>();
        let mut body = &definition.body[..];
        while let [before @ .., last] = body {
            let number = last.parse::<usize>().ok().filter(|_| before.last() == Some(&"#"));
            let argument = number.and_then(|number| arguments.get(number.checked_sub(1)?));
            self.unread(argument.cloned().unwrap_or_else(|| vec![last]))?;
            body = &before[..before.len() - usize::from(argument.is_some())];
        }
        Ok(())
    }

    fn unread(&mut self, tokens: Tokens<'a>) -> Result<(), String> {
        self.work += tokens.len() + 1;
        self.input.extend(tokens.into_iter().rev());
        if self.work > MAX_WORK { Err(TOO_LONG.into()) } else { Ok(()) }
    }

    /// The next token that is not a space.
    fn peek(&mut self) -> Option<&'a str> {
        while self.input.pop_if(|token| *token == " ").is_some() {}
        self.input.last().copied()
    }

    fn take(&mut self, token: &str) -> bool {
        self.peek() == Some(token) && self.input.pop().is_some()
    }

    /// One token, or a group without its braces.
    fn argument(&mut self, command: &str) -> Result<Tokens<'a>, String> {
        let argument =
            if self.take("{") { self.until("}") } else { self.input.pop().map(|token| vec![token]) };
        argument.ok_or_else(|| format!("`{command}` lacks an argument or its closing brace"))
    }

    fn optional(&mut self) -> Option<Tokens<'a>> {
        self.take("[").then(|| self.until("]"))?
    }

    /// The tokens before `close`. Without one, the opening token is put back for the library to report.
    fn until(&mut self, close: &str) -> Option<Tokens<'a>> {
        let mut depth = 0;
        let end = self.input.iter().rposition(|&token| {
            let is_end = depth == 0 && token == close;
            depth += i32::from(token == "{") - i32::from(token == "}");
            is_end
        });
        let Some(end) = end else {
            self.work += self.input.len();
            self.input.push(if close == "}" { "{" } else { "[" });
            return None;
        };
        let inside = self.input.drain(end + 1..).rev().collect();
        self.input.pop();
        Some(inside)
    }

    fn open(&mut self, mode: Mode<'a>) {
        self.modes.push(mode);
        self.emit("{");
    }

    fn emit(&mut self, token: &str) {
        self.output += token;
        if is_word(token) {
            self.output.push(' ');
        }
    }

    /// The library would swallow a space after the symbol.
    fn emit_in_text(&mut self, symbol: &str) {
        self.output += &format!("{{{symbol}}}");
    }
}
