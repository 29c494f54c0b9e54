//! One logical line of shell: its words, quotes, operators and continuations. Nothing is expanded.

use std::ops::Range;

/// The operators that redirect, the longest first.
const REDIRECTIONS: &[&str] = &["<<<", "<<-", "&>>", "<<", ">>", ">&", "&>", "<", ">"];
const SEPARATORS: &[&str] = &["&&", "||", "|&", "|", ";", "&", "(", ")"];
/// How deep `$(…)` is read within itself.
const DEEPEST_SUBSTITUTION: usize = 4;
/// No placeholder such as `<input file>` is longer.
const LONGEST_PLACEHOLDER: usize = 80;

/// A line with those that continue it, and its here-documents.
#[derive(Debug, Default)]
pub struct Line {
    pub commands: Vec<Command>,
    /// The commands within `$(…)` and backquotes.
    pub substituted: Vec<Command>,
    /// The offset of what follows it.
    pub end: usize,
}

/// A simple command.
#[derive(Debug, Default)]
pub struct Command {
    /// Each `NAME=VALUE` before the program.
    pub assignments: Vec<Word>,
    /// The program and its arguments.
    pub words: Vec<Word>,
    /// Each operator, such as `2>`, with its target. That of `<<` is the here-document's text.
    pub redirections: Vec<(String, Word)>,
    /// The operator that follows, such as `|`; empty for the last.
    pub separator: &'static str,
}

#[derive(Clone, Debug, Default)]
pub struct Word {
    /// The word's text, without its quotes.
    pub text: String,
    pub range: Range<usize>,
    /// Whether it holds a variable, a pattern or a placeholder, so that the program would get other text.
    pub is_variable: bool,
}

impl Word {
    /// The program that the word calls, without its folder.
    pub fn program_name(&self) -> &str {
        let name = self.text.rsplit('/').next().unwrap_or_default();
        name.strip_suffix(".exe").unwrap_or(name)
    }
}

struct Reader<'a> {
    code: &'a str,
    at: usize,
    /// A continued line may start with the prompt `> `.
    has_prompts: bool,
    substitutions: Vec<Range<usize>>,
}

impl Line {
    /// Reads the line that starts at `start`, and always moves past that if there is any text.
    pub fn read(code: &str, start: usize, has_prompts: bool) -> Line {
        Line::read_within(code, start, has_prompts, DEEPEST_SUBSTITUTION)
    }

    fn read_within(code: &str, start: usize, has_prompts: bool, depth: usize) -> Line {
        let mut reader = Reader { code, at: start, has_prompts, substitutions: Vec::new() };
        let mut line = Line { commands: reader.commands(), ..Line::default() };
        let redirections = line.commands.iter_mut().flat_map(|command| &mut command.redirections);
        for (operator, word) in redirections.filter(|(operator, _)| operator == "<<" || operator == "<<-") {
            reader.here_document(word, operator == "<<-");
        }
        for range in reader.substitutions.iter().filter(|_| depth > 0) {
            let mut inner = Line::read_within(&code[..range.end], range.start, has_prompts, depth - 1);
            line.substituted.append(&mut inner.commands);
            line.substituted.append(&mut inner.substituted);
        }
        Line { end: reader.at, ..line }
    }
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        &self.code[self.at..]
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_there = self.rest().starts_with(text);
        self.at += if is_there { text.len() } else { 0 };
        is_there
    }

    fn eat_prompt(&mut self) {
        if self.has_prompts && !self.eat("> ") && self.rest().starts_with(">\n") {
            self.at += 1;
        }
    }

    /// Passes a backslash that ends a line. Spaces after it are invisible, and so forgiven.
    fn eat_continuation(&mut self) -> bool {
        let Some(after) = self.rest().strip_prefix('\\') else { return false };
        let Some(next) = after.trim_start_matches([' ', '\t']).strip_prefix('\n') else { return false };
        self.at = self.code.len() - next.len();
        self.eat_prompt();
        true
    }

    fn skip_blanks(&mut self) {
        while self.eat(" ") || self.eat("\t") || self.eat_continuation() {}
    }

    fn commands(&mut self) -> Vec<Command> {
        let (mut commands, mut command) = (Vec::<Command>::new(), Command::default());
        loop {
            self.skip_blanks();
            let rest = self.rest();
            if rest.starts_with('#') {
                self.at += rest.find('\n').unwrap_or(rest.len());
            } else if rest.is_empty() || self.eat("\n") {
                let is_joined =
                    commands.last().is_some_and(|last| ["&&", "||", "|"].contains(&last.separator));
                if rest.is_empty() || !is_joined || !command.words.is_empty() {
                    break;
                }
                self.eat_prompt();
            } else if let Some(operator) = self.redirection() {
                self.skip_blanks();
                command.redirections.push((operator.to_owned(), self.word()));
            } else if let Some(separator) = SEPARATORS.iter().find(|separator| self.eat(separator)) {
                commands.push(Command { separator, ..std::mem::take(&mut command) });
            } else {
                let word = self.word();
                let name = self.code[word.range.clone()].split_once('=').map_or("", |(name, _)| name);
                let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
                match is_name && command.words.is_empty() {
                    true => command.assignments.push(word),
                    false => command.words.push(word),
                }
            }
        }
        if !command.words.is_empty() || !command.assignments.is_empty() {
            commands.push(command);
        }
        commands
    }

    fn redirection(&mut self) -> Option<&'a str> {
        let rest = self.rest();
        let digits = usize::from(rest.starts_with(|c: char| c.is_ascii_digit()));
        let operator = REDIRECTIONS.iter().find(|operator| rest[digits..].starts_with(**operator))?;
        if placeholder(&rest[digits..]).is_some() || rest[digits + 1..].starts_with('(') {
            return None;
        }
        self.at += digits + operator.len();
        Some(&rest[..digits + operator.len()])
    }

    fn word(&mut self) -> Word {
        let mut word = Word { range: self.at..self.at, ..Word::default() };
        while let Some(c) = self.rest().chars().next() {
            let rest = self.rest();
            if self.eat_continuation() || self.substitution(&mut word, &["$(", "<(", ">("]) {
                continue;
            }
            let taken = placeholder(rest).unwrap_or(&rest[..c.len_utf8()]);
            if taken.len() == 1 && " \t\n|&;()<>".contains(c) {
                break;
            }
            self.at += taken.len();
            match c {
                '\\' => word.text.extend(self.next()),
                // A quote that nothing closes is an apostrophe.
                '\'' | '"' if self.rest().contains(c) => self.quoted(c, &mut word),
                _ => {
                    word.is_variable |= "$*?[{<…".contains(c) || c == '~' && word.text.is_empty();
                    word.text += taken;
                }
            }
            word.range.end = self.at;
        }
        word.is_variable |= self.code[word.range.clone()].ends_with("...") && !word.text.ends_with("/...");
        word
    }

    fn next(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|c| self.at += c.len_utf8())
    }

    fn quoted(&mut self, quote: char, word: &mut Word) {
        loop {
            if quote == '"' && (self.eat_continuation() || self.substitution(word, &["$("])) {
                continue;
            }
            match self.next().filter(|&c| c != quote) {
                None => return,
                Some('\\') if quote == '"' && self.rest().starts_with(['"', '\\', '$', '`']) => {
                    word.text.extend(self.next())
                }
                Some(c) => {
                    word.is_variable |= c == '$' && quote == '"';
                    word.text.push(c);
                    if c == '\n' {
                        self.eat_prompt();
                    }
                }
            }
        }
    }

    /// Takes a command in backquotes or after one of `openers` into the word.
    fn substitution(&mut self, word: &mut Word, openers: &[&str]) -> bool {
        let start = self.at;
        let length = if self.eat("`") {
            self.rest().find('`')
        } else if openers.iter().any(|opener| self.eat(opener)) {
            let mut depth = 1;
            self.rest().bytes().position(|byte| {
                depth += isize::from(byte == b'(') - isize::from(byte == b')');
                depth == 0
            })
        } else {
            return false;
        };
        let end = self.at + length.unwrap_or(self.rest().len());
        self.substitutions.push(self.at..end);
        self.at = (end + 1).min(self.code.len());
        word.text += &self.code[start..self.at];
        word.range.end = self.at;
        word.is_variable = true;
        true
    }

    /// Puts the text of a here-document in place of the word that ends it.
    fn here_document(&mut self, word: &mut Word, strips_tabs: bool) {
        let delimiter = std::mem::take(&mut word.text);
        let is_quoted = word.range.len() > delimiter.len();
        while !self.rest().is_empty() {
            self.eat_prompt();
            let line = self.rest().split_inclusive('\n').next().unwrap_or_default();
            self.at += line.len();
            if line.trim() == delimiter {
                break;
            }
            word.text += if strips_tabs { line.trim_start_matches('\t') } else { line };
        }
        word.is_variable = !is_quoted && word.text.contains(['$', '`']);
    }
}

/// The `<input file>` that a text starts with. In `<in >out`, a space tells that these are redirections.
fn placeholder(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('<').filter(|inside| !inside.starts_with([' ', '<', '(']))?;
    let end = inside.bytes().take(LONGEST_PLACEHOLDER).position(|byte| b"<>\n".contains(&byte))?;
    let is_closed =
        inside[end..].starts_with('>') && !inside[..end].ends_with(' ') && !inside[..end].ends_with(" 2");
    is_closed.then(|| &text[..end + 2])
}
