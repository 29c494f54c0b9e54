//! An example that tests itself by its `RUN:` lines, as LLVM's tests do. `FileCheck` reads its `CHECK:` lines.

use super::Tester;
use crate::check::examples::{Expectation, Outcome, judge, tool};
use bindery_base::diagnostic::Fatal;
use bindery_base::program::Ending;
use bindery_model::Listing;
use bindery_symbols::shell::Line;

impl<'a> Tester<'a> {
    /// Runs a listing's `RUN:` lines in order, until one fails.
    pub(super) fn run_lines(&mut self, listing: &'a Listing) -> Result<(), Fatal> {
        let commands = commands(&listing.code);
        if commands.is_empty() {
            return Ok(());
        }
        let name = tool::file_name(&listing.language);
        let lines: Vec<(usize, Line)> = commands
            .iter()
            .map(|(number, text)| (*number, Line::read(&substituted(text, &name), 0, false)))
            .collect();
        let programs: Vec<&str> = lines.iter().flat_map(|(_, line)| self.runner.programs_in(line)).collect();
        let Some(&program) = programs.first() else { return Ok(()) };
        self.met.extend(programs);
        let expectation = self.expectation(listing);
        let refusal = lines.iter().find_map(|(number, line)| Some((*number, self.runner.refusal(line)?)));
        if expectation == Expectation::Skip || refusal.is_some() {
            let refusal = refusal.filter(|_| expectation != Expectation::Skip);
            refusal
                .into_iter()
                .for_each(|(number, refusal)| self.pass_over(listing.line_span(number), refusal));
            self.tested.skipped += 1;
            return Ok(());
        }
        self.tested.run += 1;
        self.runner.provide(&name, &listing.code);
        let (mut blamed, mut outcome) =
            (program.to_owned(), Outcome { ending: Ending::Accepted, output: String::new() });
        for (_, line) in &lines {
            let Ok(own) = self.runner.run(line)? else { continue };
            // What comes down a pipe is another program's output, and its lines are not the listing's.
            let is_piped =
                line.commands.iter().all(|command| command.redirections.iter().all(|found| found.0 != "<"));
            let output = if is_piped { own.output.replace("<stdin>", "<piped>") } else { own.output };
            (blamed, outcome) = (self.runner.programs_in(line).join(" | "), Outcome { output, ..own });
            if outcome.ending != Ending::Accepted {
                break;
            }
        }
        self.tested.diagnostics.extend(judge(&blamed, listing, expectation, outcome, self.runner.limit));
        Ok(())
    }
}

/// The text of each `RUN:` in a comment, with the lines that continue it, and the number of its first line.
fn commands(code: &str) -> Vec<(usize, String)> {
    let (mut commands, mut is_continued) = (Vec::<(usize, String)>::new(), false);
    for (line, number) in code.lines().zip(1..) {
        let Some((_, text)) =
            line.split_once("RUN:").filter(|(before, _)| !before.contains(char::is_alphanumeric))
        else {
            continue;
        };
        let text = text.trim().trim_end_matches("*/");
        match commands.last_mut().filter(|_| is_continued) {
            Some((_, command)) => *command += &format!(" {}", text.trim_end_matches('\\')),
            None => commands.push((number, text.trim_end_matches('\\').into())),
        }
        is_continued = text.ends_with('\\');
    }
    commands
}

/// `%s` is the listing's file, `%t` a spare name, and `%S` or `%p` their folder. `%clang` is `clang`.
fn substituted(command: &str, file: &str) -> String {
    let mut parts = command.split('%');
    let mut text = parts.next().unwrap_or_default().to_owned();
    while let Some(part) = parts.next() {
        let (name, rest) = part.split_at(part.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(part.len()));
        match name {
            "" if rest.is_empty() => text.extend(["%", parts.next().unwrap_or_default()]),
            "" => text.extend(["%", rest]),
            "s" => text.extend([file, rest]),
            "t" => text.extend([file, ".tmp", rest]),
            "S" | "p" => text.extend([".", rest]),
            _ => text += part,
        }
    }
    text
}
