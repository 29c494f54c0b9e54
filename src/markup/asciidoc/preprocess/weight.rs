//! A limit on one run of text. The parser goes over the whole run again for each piece of markup in it.

/// Costs well under a second, and allows for 20 kB of nothing but markup.
const MAX_WEIGHT: usize = 500_000_000;
pub const LIMIT: &str = "500,000,000 for the bytes of a paragraph, cell or listing times its marks";

#[derive(Default)]
pub struct Weight {
    bytes: usize,
    marks: usize,
}

impl Weight {
    /// Adds a line of running text. Returns whether the run is within the limit.
    pub fn add_text(&mut self, line: &str) -> bool {
        // The parser makes light of the others, and a `data:` URL is full of them.
        let is_mark = |byte: &u8| byte.is_ascii_punctuation() && !b"+/=,|".contains(byte);
        self.add(line, line.bytes().filter(is_mark).count())
    }

    /// Adds a line of a listing, in which only callouts are markup.
    pub fn add_code(&mut self, line: &str) -> bool {
        let callouts = line.trim_end().rsplit('<').take_while(|rest| {
            let number = rest.trim_end().strip_suffix('>').map(|inner| inner.trim_matches(['!', '-']));
            number.is_some_and(|number| number == "." || number.parse::<u64>().is_ok())
        });
        self.add(line, callouts.count())
    }

    fn add(&mut self, line: &str, marks: usize) -> bool {
        self.bytes += line.len() + 1;
        self.marks += marks;
        self.bytes.saturating_mul(self.marks) <= MAX_WEIGHT
    }
}
