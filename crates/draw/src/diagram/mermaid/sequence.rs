//! `sequenceDiagram`, read into participants and steps.

use super::graph::{Edge, Head, Line};
use super::scanner::{ENTITY, Scanner, here, pattern};
use super::words::Words;
use super::{Header, not_understood, refusal};
use crate::diagram::diagnostic::Result;
use crate::is_colour;

#[derive(Default)]
pub struct Sequence {
    pub participants: Vec<Participant>,
    pub steps: Vec<Step>,
    /// Boxes around participants: a title, a colour and the range that each holds.
    pub boxes: Vec<(Words, Option<String>, std::ops::Range<usize>)>,
}

pub struct Participant {
    name: String,
    pub words: Words,
    pub is_actor: bool,
}

pub enum Step {
    /// An edge whose ends are participants.
    Message(Edge),
    Note {
        place: NotePlace,
        words: Words,
    },
    Activate(usize),
    Deactivate(usize),
    /// The start of a frame such as `loop`. One with no keyword is only a coloured area.
    Open {
        keyword: String,
        words: Words,
        fill: Option<String>,
    },
    /// The start of another part of the open frame, such as `else`.
    Divide(Words),
    Close,
}

#[derive(Clone, Copy)]
pub enum NotePlace {
    Left(usize),
    Right(usize),
    Over(usize, usize),
}

#[derive(Default)]
struct Reader {
    sequence: Sequence,
    /// Where each open block starts, and whether it is a box.
    open: Vec<(usize, bool)>,
    /// The number of the next message, and the step to the one after. Messages are counted even if no number is shown.
    count: (f64, f64),
    shows_numbers: bool,
    title: Option<String>,
}

pub fn read(mut scanner: Scanner, header: &mut Header) -> Result<Sequence> {
    let mut reader = Reader { count: (1.0, 1.0), shows_numbers: header.shows_numbers, ..Reader::default() };
    // Mermaid drops all that follows any `#`. Here that takes spaces around it, so that `C#` and `#12` stay.
    let statement = here!("((?:", ENTITY, r"|[^;\n])*?)(?:[ \t]#[ \t].*|;|\n|\z)");
    while let Some(offset) = scanner.next_statement() {
        let [statement] = scanner.take(statement).ok_or_else(|| not_understood(offset))?;
        reader.statement(statement.trim(), offset)?;
    }
    header.title = reader.title.or(header.title.take());
    match reader.open.last() {
        Some(&(offset, _)) => Err(refusal(offset, "this block has no `end`")),
        None => Ok(reader.sequence),
    }
}

/// The colour that starts the arguments of `rect` or `box`, and the rest.
fn colour(arguments: &str) -> (Option<String>, &str) {
    let word = here!(r"(?:rgb|hsl)a?\s*\([^)]*\)|\S*").find(arguments).map_or("", |found| found.as_str());
    match word == "transparent" || is_colour(word) || word.starts_with("rgb") && word.ends_with(')') {
        true => (Some(word.replace(" (", "(")), &arguments[word.len()..]),
        false => (None, arguments),
    }
}

/// Reads a text, which `wrap:` or `nowrap:` may start.
fn words(text: &str) -> Words {
    let text = text.trim();
    let setting = |name| text.strip_prefix(':').unwrap_or(text).strip_prefix(name);
    match setting("wrap:") {
        Some(text) => Words::plain(text).wrapped(),
        None => Words::plain(setting("nowrap:").unwrap_or(text)),
    }
}

impl Reader {
    fn participant(&mut self, name: &str) -> usize {
        let (name, participants) = (name.trim(), &mut self.sequence.participants);
        participants.iter().position(|known| known.name == name).unwrap_or_else(|| {
            participants.push(Participant { name: name.into(), words: Words::plain(name), is_actor: false });
            participants.len() - 1
        })
    }

    fn statement(&mut self, statement: &str, offset: usize) -> Result<()> {
        let (word, rest) = statement.split_once(char::is_whitespace).unwrap_or((statement, ""));
        let (word, rest) = (word.to_lowercase(), rest.trim());
        // Only a statement that shows no text can end in a comment.
        let bare = rest.split("%%").next().unwrap_or("").trim();
        let in_box = self.open.last().is_some_and(|(_, is_box)| *is_box);
        let in_frame = !self.open.is_empty() && !in_box;
        // A participant may be named like a keyword.
        let step = match if rest.starts_with(['-', '<']) && rest.contains(':') { "" } else { &word } {
            "participant" | "actor" if !bare.is_empty() && !rest.contains("@{") => {
                let aliased =
                    pattern!(r"^(.+?)\s+(?i-u:as)\s(.*)").captures(rest).map(|found| found.extract().1);
                let index = self.participant(aliased.map_or(bare, |[name, _]| name));
                if in_box && self.sequence.boxes.last().is_some_and(|(.., held)| index < held.start) {
                    return Err(refusal(offset, "a participant must first appear in its box"));
                }
                let participant = &mut self.sequence.participants[index];
                participant.is_actor = word == "actor";
                aliased.into_iter().for_each(|[_, alias]| participant.words = words(alias));
                return Ok(());
            }
            "autonumber" => return self.autonumber(bare).ok_or_else(|| not_understood(offset)),
            "title" | "title:" => {
                self.title = Some(rest.into());
                return Ok(());
            }
            "link" | "links" if let Some((name, _)) = rest.split_once(':') => {
                self.participant(name);
                return Ok(());
            }
            "box" if self.open.is_empty() => {
                let ((fill, title), first) = (colour(rest), self.sequence.participants.len());
                // Mermaid takes a colour in hexadecimal after the title for a comment.
                let title = title
                    .rsplit_once(' ')
                    .filter(|(_, last)| last.starts_with('#') && is_colour(last))
                    .map_or(title, |(title, _)| title);
                self.sequence.boxes.push((words(title), fill, first..first));
                self.open.push((offset, true));
                return Ok(());
            }
            "end" if bare.is_empty() => match (self.open.pop(), self.sequence.boxes.last_mut()) {
                (Some((_, true)), Some((.., held))) => {
                    held.end = self.sequence.participants.len();
                    return Ok(());
                }
                (Some(_), _) => Step::Close,
                (None, _) => return Err(refusal(offset, "this `end` closes no block")),
            },
            _ if in_box => return Err(refusal(offset, "a box holds only participants")),
            "activate" if !bare.is_empty() => Step::Activate(self.participant(bare)),
            "deactivate" if !bare.is_empty() => Step::Deactivate(self.participant(bare)),
            "loop" | "alt" | "opt" | "par" | "critical" | "break" => {
                Step::Open { keyword: word, words: words(rest), fill: None }
            }
            "rect" => Step::Open { keyword: String::new(), words: Words::default(), fill: colour(rest).0 },
            "else" | "and" | "option" if in_frame => Step::Divide(words(rest)),
            "note" => self.note(rest).ok_or_else(|| not_understood(offset))?,
            _ => return self.message(statement).ok_or_else(|| not_understood(offset)),
        };
        self.open.extend(matches!(step, Step::Open { .. }).then_some((offset, false)));
        self.sequence.steps.push(step);
        Ok(())
    }

    /// Follows `off`, or else a first number and a step, either of which may be left out.
    fn autonumber(&mut self, arguments: &str) -> Option<()> {
        self.shows_numbers = !arguments.eq_ignore_ascii_case("off");
        let number = |word: &str| word.parse().ok().filter(|number| (0.0..1e15).contains(number));
        let words = arguments.split_whitespace().filter(|_| self.shows_numbers);
        let (first, step) = match words.map(number).collect::<Option<Vec<f64>>>()?[..] {
            [] => return Some(()),
            [first] => (first, 1.0),
            [first, step] => (first, step),
            _ => return None,
        };
        // As in Mermaid, 0 keeps the earlier value.
        let or_earlier = |given: f64, earlier: f64| if given == 0.0 { earlier } else { given };
        self.count = (or_earlier(first, self.count.0), or_earlier(step, self.count.1));
        Some(())
    }

    fn note(&mut self, arguments: &str) -> Option<Step> {
        let found = pattern!(r"^((?i-u:left of|right of|over))\s+([^:,]+)(?:,([^:,]+))?:(.*)$")
            .captures(arguments)?;
        let first = self.participant(&found[2]);
        let second = found.get(3).map_or(first, |name| self.participant(name.as_str()));
        let place = match &*found[1].to_lowercase() {
            "left of" => NotePlace::Left(first),
            "right of" => NotePlace::Right(first),
            _ => NotePlace::Over(first.min(second), first.max(second)),
        };
        Some(Step::Note { place, words: words(&found[4]) })
    }

    fn message(&mut self, statement: &str) -> Option<()> {
        let message = pattern!(r"^([^:<>,]+?)\s*(<<)?(--?)(>>|>|x|\))\s*([+-])?\s*([^:<>,()]+?)\s*:(.*)$");
        // `()` and the halves of arrows, such as `-|/`, are not drawn, and must not pass for a part of a name.
        let is_other = |name: &str| name.ends_with("()") || name.ends_with(['-', '|', '/', '\\']);
        let found = message.captures(statement).filter(|found| !is_other(&found[1]))?;
        let ends = [self.participant(&found[1]), self.participant(&found[6])];
        let head = match &found[4] {
            ">>" => Head::Arrow,
            "x" => Head::Cross,
            ")" => Head::OpenArrow,
            _ => Head::None,
        };
        let (number, step) = self.count;
        self.count.0 = ((number + step) * 100.0).round() / 100.0;
        let mut words = words(&found[7]);
        if self.shows_numbers {
            words.prefix(&format!("{number}. "));
        }
        self.sequence.steps.push(Step::Message(Edge {
            ends,
            heads: [found.get(2).map_or(Head::None, |_| Head::Arrow), head],
            line: if &found[3] == "--" { Line::Dotted } else { Line::Solid },
            words: words.into(),
            ..Edge::default()
        }));
        self.sequence.steps.extend(found.get(5).map(|sign| match sign.as_str() {
            "+" => Step::Activate(ends[1]),
            _ => Step::Deactivate(ends[0]),
        }));
        Some(())
    }
}
