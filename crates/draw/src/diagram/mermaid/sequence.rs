//! `sequenceDiagram`, read into participants and steps.

use super::graph::{Edge, Head, Line};
use super::words::Words;
use super::{keyword, lines, not_understood, pattern, refusal};
use crate::diagram::diagnostic::Result;

#[derive(Default)]
pub struct Sequence {
    pub participants: Vec<Participant>,
    pub steps: Vec<Step>,
    /// Boxes around participants: a title, a colour and the range that each holds.
    pub boxes: Vec<(Words, Option<String>, std::ops::Range<usize>)>,
    pub title: Words,
}

pub struct Participant {
    name: String,
    pub words: Words,
    pub is_actor: bool,
}

pub enum Step {
    /// Its ends are participants.
    Message(Edge),
    Note {
        place: NotePlace,
        words: Words,
    },
    Activate(usize),
    Deactivate(usize),
    /// Starts a frame such as `loop`. One with no keyword is only a coloured area.
    Open {
        keyword: String,
        words: Words,
        fill: Option<String>,
    },
    /// Starts another part of the open frame, as `else` does.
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
    /// The number of the next message, and the step to the one after.
    numbering: Option<(u64, u64)>,
}

pub fn read(text: &str, start: usize) -> Result<Sequence> {
    let mut reader = Reader::default();
    for (offset, line) in lines(text, start) {
        // A semicolon ends a statement, unless it ends an entity.
        for statement in pattern!(r"(?:[#&]#?[[:word:]]+;|[^;])+")
            .find_iter(line)
            .filter(|found| !found.as_str().trim().is_empty())
        {
            reader.statement(statement.as_str().trim(), offset + statement.start())?;
        }
    }
    match reader.open.last() {
        Some(&(offset, _)) => Err(refusal(offset, "this block has no `end`")),
        None => Ok(reader.sequence),
    }
}

/// The colour that starts the arguments of `rect` or `box`, and the rest.
fn colour(arguments: &str) -> (Option<String>, &str) {
    const NAMES: &str = "transparent aqua blue cyan gray grey green lime magenta orange pink purple red silver teal white yellow";
    let function = pattern!(r"^(?:rgb|hsl)a?\([^)]*\)").find(arguments).map(|found| found.as_str());
    let word = keyword(arguments).0;
    let shade = word.to_lowercase();
    let is_name =
        NAMES.split(' ').any(|name| name == shade.trim_start_matches("light").trim_start_matches("dark"));
    let colour = function.or(Some(word).filter(|_| is_name));
    (colour.map(String::from), &arguments[colour.map_or(0, str::len)..])
}

impl Reader {
    fn participant(&mut self, name: &str) -> usize {
        let (name, participants) = (name.trim(), &mut self.sequence.participants);
        participants.iter().position(|known| known.name == name).unwrap_or_else(|| {
            participants.push(Participant { name: name.into(), words: Words::read(name), is_actor: false });
            participants.len() - 1
        })
    }

    fn statement(&mut self, statement: &str, offset: usize) -> Result<()> {
        let (word, rest) = keyword(statement);
        let word = word.to_lowercase();
        let in_frame = self.open.last().is_some_and(|(_, is_box)| !is_box);
        // A participant may be named like a keyword.
        let step = match if rest.starts_with(['-', '<']) && rest.contains(':') { "" } else { &word } {
            "participant" | "actor" if !rest.contains("@{") => {
                let (name, alias) = rest.split_once(" as ").unwrap_or((rest, rest));
                let index = self.participant(name);
                let participant = &mut self.sequence.participants[index];
                (participant.words, participant.is_actor) = (Words::read(alias), word == "actor");
                return Ok(());
            }
            "autonumber" => {
                let mut numbers = rest.split_whitespace().map(|number| number.parse().unwrap_or(1));
                self.numbering =
                    (rest != "off").then(|| (numbers.next().unwrap_or(1), numbers.next().unwrap_or(1)));
                return Ok(());
            }
            "title" | "title:" => {
                self.sequence.title = Words::read(rest).bold();
                return Ok(());
            }
            "link" | "links" => return Ok(()),
            "box" if self.open.is_empty() => {
                let ((fill, title), first) = (colour(rest), self.sequence.participants.len());
                self.sequence.boxes.push((Words::read(title), fill, first..first));
                self.open.push((offset, true));
                return Ok(());
            }
            "end" if rest.is_empty() => match (self.open.pop(), self.sequence.boxes.last_mut()) {
                (Some((_, true)), Some((.., held))) => {
                    held.end = self.sequence.participants.len();
                    return Ok(());
                }
                (Some(_), _) => Step::Close,
                (None, _) => return Err(refusal(offset, "this `end` closes no block")),
            },
            "activate" => Step::Activate(self.participant(rest)),
            "deactivate" => Step::Deactivate(self.participant(rest)),
            "loop" | "alt" | "opt" | "par" | "critical" | "break" => {
                Step::Open { keyword: word, words: Words::read(rest), fill: None }
            }
            "rect" => Step::Open { keyword: String::new(), words: Words::default(), fill: colour(rest).0 },
            "else" | "and" | "option" if in_frame => Step::Divide(Words::read(rest)),
            "note" => self.note(rest).ok_or_else(|| not_understood(offset))?,
            _ => return self.message(statement).ok_or_else(|| not_understood(offset)),
        };
        self.open.extend(matches!(step, Step::Open { .. }).then_some((offset, false)));
        self.sequence.steps.push(step);
        Ok(())
    }

    fn note(&mut self, arguments: &str) -> Option<Step> {
        let found =
            pattern!(r"(?i)^(left of|right of|over)\s+([^:,]+)(?:,([^:]+))?:(?:\s*(?:no)?wrap:)?(.*)$")
                .captures(arguments)?;
        let first = self.participant(&found[2]);
        let second = found.get(3).map_or(first, |name| self.participant(name.as_str()));
        let place = match &*found[1].to_lowercase() {
            "left of" => NotePlace::Left(first),
            "right of" => NotePlace::Right(first),
            _ => NotePlace::Over(first.min(second), first.max(second)),
        };
        Some(Step::Note { place, words: Words::read(&found[4]) })
    }

    fn message(&mut self, statement: &str) -> Option<()> {
        let message = pattern!(
            r"^([^:<>]+?)\s*(<<)?(--?)(>>|>|x|\))\s*([+-])?\s*([^:<>()]+?)\s*:(?:\s*(?:no)?wrap:)?(.*)$"
        );
        let found = message.captures(statement)?;
        let ends = [self.participant(&found[1]), self.participant(&found[6])];
        let head = match &found[4] {
            ">>" => Head::Arrow,
            "x" => Head::Cross,
            ")" => Head::OpenArrow,
            _ => Head::None,
        };
        let number = self.numbering.map_or(String::new(), |(number, _)| format!("{number}. "));
        self.numbering = self.numbering.map(|(number, step)| (number.saturating_add(step), step));
        self.sequence.steps.push(Step::Message(Edge {
            ends,
            heads: [found.get(2).map_or(Head::None, |_| Head::Arrow), head],
            line: if &found[3] == "--" { Line::Dotted } else { Line::Solid },
            words: Words::read(&(number + found[7].trim())),
            ..Edge::default()
        }));
        self.sequence.steps.extend(found.get(5).map(|sign| match sign.as_str() {
            "+" => Step::Activate(ends[1]),
            _ => Step::Deactivate(ends[0]),
        }));
        Some(())
    }
}
