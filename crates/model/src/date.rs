//! The date of a release or a page.

use toml::value::{Datetime, Offset};

const DAYS_TO_1970: i64 = 719_469;

/// A day and time, in the form that RFC 3339 gives them.
#[derive(Clone, Debug)]
pub struct Date {
    text: String,
    /// Seconds since the start of 1970, in UTC.
    pub instant: i64,
}

impl Date {
    /// Reads `2025-02-11`, with a time and an offset if there are any. The default is midnight UTC.
    pub fn parse(text: &str) -> Option<Date> {
        let Datetime { date, time, offset } = text.trim().parse().ok()?;
        let date = date?;
        let (hour, minute, second) = time.map_or((0, 0, 0), |t| (t.hour, t.minute, t.second.unwrap_or(0)));
        let offset = offset.unwrap_or(Offset::Z);
        let ahead = if let Offset::Custom { minutes } = offset { i64::from(minutes) } else { 0 };
        // Years start in March here, so that a leap day is the last of its year.
        let months = i64::from(date.year) * 12 + i64::from(date.month) - 3;
        let (year, month) = (months / 12, months % 12);
        let days =
            year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + i64::from(date.day);
        let minutes = ((days - DAYS_TO_1970) * 24 + i64::from(hour)) * 60 + i64::from(minute) - ahead;
        let text = format!("{date}T{hour:02}:{minute:02}:{second:02}{offset}");
        Some(Date { text, instant: minutes * 60 + i64::from(second) })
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
        assert_eq!(date("1970-01-02").instant, 86_400);
        assert_eq!(date("2024-03-01 01:30:00+02:00").timestamp(), "2024-03-01T01:30:00+02:00");
        assert_eq!(date("2024-03-01T01:30:00+02:00").instant, date("2024-02-29T23:30:00Z").instant);
        assert!(["2023-02-29", "12:00:00", "soon"].iter().all(|text| Date::parse(text).is_none()));
    }
}
