//! The characters of a `wave` string, as stretches of time.

use crate::diagram::canvas::Paint;

/// What a signal does for a while.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum State {
    /// A line, from 0 (high) to 1 (low). A weak one is pulled there, and is dashed.
    Level {
        depth: f64,
        is_weak: bool,
    },
    /// A value on a bus, which takes the next item of `data`.
    Value(Option<Paint>),
    Unknown,
}

/// How a stretch begins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Edge {
    Sloped,
    Sharp,
    /// A sharp edge with an arrow, on which a clock acts.
    Marked,
}

/// A time during which a signal keeps one state. Its start and end are in cycles.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Stretch {
    pub start: f64,
    pub end: f64,
    pub state: State,
    pub edge: Edge,
}

#[derive(Default)]
pub(super) struct Wave {
    pub stretches: Vec<Stretch>,
    /// The times at which some cycles are left out.
    pub gaps: Vec<f64>,
}

const HIGH: State = State::Level { depth: 0.0, is_weak: false };
const LOW: State = State::Level { depth: 1.0, is_weak: false };

impl Wave {
    /// Each character lasts for `period`, or half a cycle between `<` and `>`. As in WaveDrom, a character
    /// with no meaning is an unknown value.
    pub fn parse(text: &str, period: f64, phase: f64) -> Wave {
        let mut wave = Wave::default();
        let (mut time, mut length, mut last) = (-phase, period, 'x');
        for written in text.chars() {
            if let '<' | '>' = written {
                length = if written == '<' { 0.5 } else { period };
                continue;
            }
            let repeats = matches!(written, '.' | '|');
            let letter = if repeats { last } else { written };
            wave.gaps.extend((written == '|').then_some(time + length / 2.0));
            let (start, end) = (time, time + length);
            let edge = match letter {
                'P' | 'N' | 'H' | 'L' => Edge::Marked,
                'p' | 'n' | 'h' | 'l' => Edge::Sharp,
                _ => Edge::Sloped,
            };
            match (letter, wave.stretches.last_mut()) {
                ('p' | 'P' | 'n' | 'N', _) => {
                    let (first, second) = if matches!(letter, 'p' | 'P') { (HIGH, LOW) } else { (LOW, HIGH) };
                    let middle = start + length / 2.0;
                    wave.stretches.push(Stretch { start, end: middle, state: first, edge });
                    wave.stretches.push(Stretch { start: middle, end, state: second, edge: Edge::Sharp });
                }
                (_, Some(stretch)) if repeats => stretch.end = end,
                _ => wave.stretches.push(Stretch { start, end, state: state(letter), edge }),
            }
            (time, last) = (end, letter);
        }
        wave
    }
}

fn state(letter: char) -> State {
    match letter {
        '1' | 'h' | 'H' => HIGH,
        '0' | 'l' | 'L' => LOW,
        'z' => State::Level { depth: 0.5, is_weak: false },
        'u' => State::Level { depth: 0.0, is_weak: true },
        'd' => State::Level { depth: 1.0, is_weak: true },
        '=' | '2' => State::Value(None),
        // The theme's tints that are nearest to WaveDrom's colours.
        '3'..='9' => State::Value(Some(Paint::Tint([3, 5, 7, 4, 6, 2, 2][letter as usize - '3' as usize]))),
        _ => State::Unknown,
    }
}
