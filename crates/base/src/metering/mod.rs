//! A limit on the work of a site's templates.
//!
//! Tera has no limit on work. So a template is given calls of [`METER`] before it is parsed: one before each tag,
//! each `elif`, each item and condition of a list comprehension, and each filter. A call counts the size of the values that
//! what follows can read, which bounds the time and the memory that it can take.

mod calls;

use std::cell::Cell;

use tera::{Kwargs, State, Tera, TeraResult, Value};

pub use calls::metered;

const MAX_NUMBERS: usize = 100_000;
/// The most work of one rendering, in bytes of the values that it reads.
const MAX_WORK: usize = 32 << 20;
/// What a step counts, and an item of a list, apart from their bytes.
const OVERHEAD: usize = 24;

/// The name of the function and the filter that count work.
const METER: &str = "__meter";
/// The filters that may do far more work than their input is large, each with the work that it will do.
const COSTLY: [(&str, Estimate); 5] = [
    ("replace", |text, arguments| {
        let from = arguments.get("from").ok().flatten().unwrap_or("");
        text.as_str().map_or(0, |text| text.matches(from).count()) * argument_size(arguments, "to")
    }),
    ("split", |text, arguments| {
        let separator = arguments.get("pat").ok().flatten().unwrap_or("");
        text.as_str().map_or(0, |text| text.matches(separator).count()) * OVERHEAD
    }),
    ("indent", |text, arguments| {
        let width = arguments.get::<usize>("width").ok().flatten().unwrap_or(4);
        text.as_str().map_or(0, |text| text.lines().count()) * width.min(1000)
    }),
    ("join", |list, arguments| list.len().unwrap_or(0) * argument_size(arguments, "sep")),
    ("unique", |list, _| list.len().unwrap_or(0) * size(list) / OVERHEAD),
];
type Estimate = fn(&Value, &Kwargs) -> usize;

thread_local!(
    /// How many numbers `range` has given in the rendering that this thread is at.
    static NUMBERS: Cell<usize> = const { Cell::new(0) };
    /// How much work that rendering has done.
    static WORK: Cell<usize> = const { Cell::new(0) };
    /// How much work it may do.
    static ALLOWED: Cell<usize> = const { Cell::new(MAX_WORK) };
);

/// An empty set of templates that can take [`metered`] ones.
pub fn templates() -> Tera {
    let mut templates = Tera::new();
    templates.register_function("range", range);
    templates.register_function(METER, |arguments: Kwargs, state: &State| {
        spend(arguments.must_get::<u32>("bytes")? as usize)?;
        let mut names = arguments.must_get::<&str>("names")?.split(' ');
        names.try_for_each(|name| count(size_of_variable(name, state))).map(|()| false)
    });
    templates
        .register_filter(METER, |value: Value, _: Kwargs, _: &State| spend(size(&value)).map(|()| value));
    for (name, estimate) in COSTLY {
        templates.register_filter(
            format!("{METER}_{name}"),
            move |value: Value, arguments: Kwargs, state: &State| {
                spend(estimate(&value, &arguments))?;
                state.call_filter(name, &value, arguments)
            },
        );
    }
    templates
}

/// Starts to count for a rendering on this thread, which may do `extra` work beyond the usual limit.
pub fn start(extra: usize) {
    NUMBERS.set(0);
    WORK.set(0);
    ALLOWED.set(MAX_WORK + extra);
}

/// How much work that rendering has done.
pub fn work() -> usize {
    WORK.get().min(ALLOWED.get())
}

/// Whether that rendering was stopped by a limit.
pub fn is_exceeded() -> bool {
    WORK.get() > ALLOWED.get() || NUMBERS.get() > MAX_NUMBERS
}

/// The size of a variable, or of a field such as `page.title`.
fn size_of_variable(path: &str, state: &State) -> usize {
    let (name, fields) = path.split_once('.').unzip();
    match (name.unwrap_or(path), fields) {
        // This variable holds all the others, each of which took work to make.
        ("__tera_context", _) => WORK.get() + (1 << 20),
        (name, fields) => state.get::<Value>(name).ok().flatten().map_or(0, |value| match fields {
            Some(fields) => value.get_from_path(fields).map_or(0, size),
            None => size(&value),
        }),
    }
}

/// Counts one step, which reads so many bytes.
fn spend(bytes: usize) -> TeraResult<()> {
    count(OVERHEAD + bytes)
}

fn count(bytes: usize) -> TeraResult<()> {
    WORK.set(WORK.get() + bytes);
    if is_exceeded() { Err(tera::Error::message("it exceeds the limit of 32 MiB of work")) } else { Ok(()) }
}

/// A value's bytes. A list may hold one value many times over, so the count stops past the limit.
fn size(value: &Value) -> usize {
    let (mut total, mut waiting) = (0, vec![value]);
    while let Some(value) = waiting.pop().filter(|_| total <= ALLOWED.get()) {
        let before = waiting.len();
        waiting.extend(value.as_array().unwrap_or_default());
        for (key, item) in value.as_map().into_iter().flatten() {
            total += key.as_str().map_or(0, str::len);
            waiting.push(item);
        }
        total += (waiting.len() - before) * OVERHEAD + value.as_str().map_or(0, str::len);
    }
    total
}

fn argument_size(arguments: &Kwargs, name: &str) -> usize {
    arguments.get::<&Value>(name).ok().flatten().map_or(0, size)
}

fn range(arguments: Kwargs, _: &State) -> TeraResult<Vec<i64>> {
    let (start, end) = (arguments.get::<i64>("start")?.unwrap_or(0), arguments.must_get::<i64>("end")?);
    let step = arguments.get::<i64>("step_by")?.unwrap_or(1);
    if step == 0 {
        return Err(tera::Error::message("`range` cannot take steps of 0"));
    }
    let all = std::iter::successors(Some(start), |number| number.checked_add(step));
    let before_end = all.take_while(|&number| if step > 0 { number < end } else { number > end });
    let numbers: Vec<_> = before_end.take(MAX_NUMBERS + 1).collect();
    NUMBERS.set(NUMBERS.get() + numbers.len());
    if NUMBERS.get() > MAX_NUMBERS {
        return Err(tera::Error::message("it exceeds the limit of 100,000 numbers from `range`"));
    }
    spend(numbers.len() * OVERHEAD).map(|()| numbers)
}

#[cfg(test)]
mod tests {
    use super::*;
    use tera::Context;

    fn context() -> Context {
        let mut context = Context::new();
        context.insert("args", &["b", "a", "b"]);
        context.insert("text", "one\ntwo");
        context
    }

    fn bounded(template: &str) -> Result<String, String> {
        let mut templates = templates();
        start(0);
        let added = templates.add_raw_template("a", &metered(template));
        added.and_then(|()| templates.render("a", &context())).map_err(|error| error.to_string())
    }

    #[test]
    fn counting_changes_no_result() {
        let pieces = [
            " x \n",
            "{",
            "}}",
            "{# {{ ' #}",
            "{% raw %}{{ \"{% endraw -%}",
            "{{- '}}|%}' ~ 'if' -}}",
            "{{ missing | default(value=`for`) }}",
            "{%- if missing is defined %}a {%- elif not args or 1 > 2 %}b{% else -%} c{% endif %}",
            "{{ 1 if text else 2 }}{{ -1 | abs }}",
            "{% for a in args | unique %}{% if a == 'a' %}{% continue %}{% endif %}{{ loop.index }}{% endfor %}",
            "{{ [a | upper if a == 'a' else 0 for a in args if a != 'c'] | join(sep=',') }}",
            "{{ [[0 for b in args] for a in args] }}{{ (text | split(pat='n'))[1:] }}",
            "{% set s | replace(from='x', to='y') %}x{% endset %}{{ s }}",
            "{% filter indent(width=1) %}{{ text }}{% endfilter %}",
            "{{ [a for a in (args if text else []) if (1 if a else 0)] }}",
            "{% set m = {'for': [1], 'if': 2} %}{{ [m.for[0] + m.if] }}",
        ];
        let (mut random, mut rendered) = (fastrand::Rng::with_seed(4), 0);
        for _ in 0..300 {
            let template: String = (0..4).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let plain = Tera::one_off(&template, &context(), false).ok();
            rendered += usize::from(plain.is_some());
            assert_eq!(bounded(&template).ok(), plain, "{template}");
        }
        assert!(rendered > 200, "{rendered}");
    }

    #[test]
    fn every_way_to_multiply_work_meets_the_limit() {
        let doubling = |start: &str, next: &str| {
            format!(
                "{{% set s = {start} %}}{{% for i in range(end=60) %}}{{% set_global s = {next} %}}{{% endfor %}}"
            )
        };
        let large = "{% set r = range(end=9000) %}{% set s = r | join(sep='\n') %}";
        for template in [
            doubling("'x'", "s ~ s"),
            doubling("[1]", "[s, s]"),
            doubling("[1]", "[...s, ...s]"),
            doubling("1", "{'a': s, 'b': s}"),
            doubling("{'a': 'x'}", "{'a': s.a ~ s . a}"),
            doubling("1", "[__tera_context, __tera_context]"),
            "{% set s = 'x' %}{% for i in range(end=60) %}{% set_global s %}{{ s }}{{ s }}{% endset %}{% endfor %}".into(),
            "{% component f(s) %}{{ <f s={s ~ s ~ s ~ s} /> }}{% endcomponent %}{{ <f s='xxxx' /> }}".into(),
            format!("{{{{ '\\\\'{} }}}}", " | split(pat='') | str".repeat(30)),
            format!("{large}{{% for a in r %}}{{% for b in r %}}{{% continue %}}{{% endfor %}}{{% endfor %}}"),
            format!("{large}{{% for a in r %}}{{% if false %}}{{% elif -1 in r %}}{{% endif %}}{{% endfor %}}"),
            format!("{large}{{{{ [[0 for a in r] for b in r] | length }}}}"),
            format!("{large}{{{{ [0 for a in r if -1 in r] | length }}}}"),
            format!("{large}{{{{ s | replace(from='', to=s) | length }}}}"),
            format!("{large}{{% filter replace(from='', to=s) %}}{{{{ s }}}}{{% endfilter %}}"),
            format!("{large}{{{{ r | join(sep=s) | length }}}}"),
            format!("{large}{{{{ r | unique | unique | length }}}}"),
        ] {
            assert!(bounded(&template).is_err_and(|reason| reason.contains("32 MiB of work")), "{template}");
        }
    }
}
