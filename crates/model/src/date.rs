//! The date of a release or a page.

use jiff::Timestamp;
use jiff::civil::Time;
use jiff::fmt::temporal::{Pieces, PiecesOffset};
use jiff::tz::Offset;

/// A day and time, in the form that RFC 3339 gives them.
#[derive(Clone, Debug)]
pub struct Date {
    text: String,
    pub instant: Timestamp,
}

impl Date {
    /// Reads `2025-02-11`, with a time and an offset if there are any. The default is midnight UTC.
    pub fn parse(text: &str) -> Option<Date> {
        // ISO 8601 would take a bare number, such as the version 20250211, for a day.
        let pieces = Pieces::parse(text.trim()).ok().filter(|_| text.trim().find('-') == Some(4))?;
        let time = pieces.date().to_datetime(pieces.time().unwrap_or(Time::midnight()));
        let time = time.with().subsec_nanosecond(0).build().ok()?;
        let written = Pieces::from(time).with_offset(pieces.offset().unwrap_or(PiecesOffset::Zulu));
        let instant = pieces.to_numeric_offset().unwrap_or(Offset::UTC).to_timestamp(time).ok()?;
        Some(Date { text: written.to_string(), instant })
    }

    /// Such as `2025-02-11`.
    pub fn day(&self) -> &str {
        &self.text[..10]
    }

    /// Such as `2025-02-11T00:00:00Z`.
    pub fn timestamp(&self) -> &str {
        &self.text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_and_leap_days_count() {
        let date = |text| Date::parse(text).unwrap();
        assert_eq!(date("2024-02-29").timestamp(), "2024-02-29T00:00:00Z");
        assert_eq!(date("1970-01-02").instant.as_second(), 86_400);
        assert_eq!(date("2024-03-01 01:30:00+02:00").timestamp(), "2024-03-01T01:30:00+02:00");
        assert_eq!(date("2024-03-01T01:30:00+02:00").instant, date("2024-02-29T23:30:00Z").instant);
        assert!(["2023-02-29", "12:00:00", "soon"].iter().all(|text| Date::parse(text).is_none()));
    }
}
