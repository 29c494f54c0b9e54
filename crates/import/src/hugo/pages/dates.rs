//! A date in any of the forms that Hugo reads.

use jiff::Timestamp;
use jiff::civil::{DateTime, Time};
use jiff::fmt::{strtime, temporal::Pieces};
use jiff::tz::{Offset, TimeZone};
use serde_json::Value;

use bindery_base::url;

/// The forms that name the month, once the names of the weekday and of the zone are gone.
const FORMS: &[&str] = &[
    "%d %b %y %H:%M %z",
    "%d %b %y %H:%M",
    "%d %b %Y %T %z",
    "%d %b %Y %T",
    "%d %b %Y",
    "%d-%b-%y %T",
    "%b %d %T %z %Y",
    "%b %d %T %Y",
];

/// The time is kept as written, since the last day of 9999, which stands for "never", is past every timestamp.
#[derive(Clone, Copy)]
pub struct Date {
    pub time: DateTime,
    offset: Option<Offset>,
}

impl Date {
    /// Reads text, or a number of seconds since 1970.
    pub fn read(value: &Value) -> Option<Date> {
        if let Some(seconds) = value.as_i64() {
            let time = Offset::UTC.to_datetime(Timestamp::from_second(seconds).ok()?);
            return Some(Date { time, offset: Some(Offset::UTC) });
        }
        let is_name = |(place, word): &(usize, &str)| {
            let is_weekday =
                ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"].iter().any(|day| word.starts_with(day));
            *place == 0 && is_weekday || word.len() > 2 && word.bytes().all(|byte| byte.is_ascii_uppercase())
        };
        let words = value.as_str()?.split_whitespace().enumerate().filter(|word| !is_name(word));
        let text = Vec::from_iter(words.map(|(_, word)| word)).join(" ");
        if text.find('-') == Some(4) {
            let text = text.replace(" +", "+").replace(" -", "-");
            let pieces = Pieces::parse(&text).ok()?;
            let time = pieces.date().to_datetime(pieces.time().unwrap_or(Time::midnight()));
            return Some(Date { time, offset: pieces.to_numeric_offset() });
        }
        let parsed = FORMS.iter().find_map(|form| strtime::parse(form, &text).ok())?;
        let time = parsed.to_date().ok()?.to_datetime(parsed.to_time().unwrap_or(Time::midnight()));
        Some(Date { time, offset: parsed.offset() })
    }

    /// The date that a name such as `2025-02-11-09-30-00-launch` starts with, and the rest of that name.
    pub fn in_name(name: &str) -> Option<(Date, &str)> {
        let name = url::stem_of(name);
        let day = name.get(..10)?;
        let timed = name.get(11..19).map(|time| (format!("{day}T{}", time.replace('-', ":")), 19));
        let mut forms =
            timed.filter(|(text, _)| text.matches(':').count() == 2).into_iter().chain([(day.into(), 10)]);
        forms.find_map(|(text, end)| {
            Some((Date::read(&text.into())?, name[end..].trim_matches([' ', '-', '_'])))
        })
    }

    /// Whether it is the start of the year 1, which Hugo takes for no date.
    pub fn is_zero(self) -> bool {
        self.time == DateTime::constant(1, 1, 1, 0, 0, 0, 0)
    }

    pub fn is_after(self, instant: Timestamp, zone: &TimeZone) -> bool {
        self.time > self.offset.unwrap_or_else(|| zone.to_offset(instant)).to_datetime(instant)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_gives_its_instant() {
        let zone = TimeZone::fixed(Offset::constant(2));
        let [before, at] = ["2024-03-05T07:59:59Z", "2024-03-05T08:00:00Z"].map(|text| text.parse().unwrap());
        let forms = [
            "2024-03-05T10:00:00",
            "2024-03-05 08:00:00Z",
            "2024-03-05 07:00:00.000 -0100 CVT",
            "2024-03-05 09:00:00 +01:00",
            "Tue, 05 Mar 2024 08:00:00 +0000",
            "05 Mar 24 10:00 EET",
            "Tuesday, 05-Mar-24 10:00:00 EET",
            "Tue Mar  5 10:00:00 2024",
            "Tue Mar 05 08:00:00 +0000 2024",
        ];
        for value in forms.map(Value::from).into_iter().chain([1_709_625_600.into()]) {
            let date = Date::read(&value).unwrap_or_else(|| panic!("{value}"));
            assert!(date.is_after(before, &zone) && !date.is_after(at, &zone), "{value}");
        }
        assert!(Date::read(&"9999-12-31T23:59:59Z".into()).unwrap().is_after(at, &zone));
        assert!(
            ["soon", "2024-3-5", "2023-02-29", "5/3/2024"]
                .iter()
                .all(|text| Date::read(&(*text).into()).is_none())
        );
    }
}
