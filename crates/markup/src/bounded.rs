//! Rendering a site's template within limits. Tera itself bounds one `range`, but not loops within loops.

use std::cell::Cell;
use std::io::{self, Write};

use tera::{Context, ErrorKind, Kwargs, State, Tera, TeraResult};

const MAX_NUMBERS: usize = 100_000;
const MAX_OUTPUT_BYTES: usize = 1 << 20;

thread_local!(
    /// How many numbers `range` has given in the rendering that this thread is at.
    static NUMBERS: Cell<usize> = const { Cell::new(0) }
);

/// A set of templates for [`render`].
pub fn templates() -> Tera {
    let mut templates = Tera::new();
    templates.register_function("range", range);
    templates
}

/// What a template yields, or why it yields nothing.
pub fn render(templates: &Tera, name: &str, context: &Context) -> Result<String, String> {
    NUMBERS.set(0);
    let mut output = Output(Vec::new());
    templates.render_to(name, context, &mut output).map_err(|error| match error.kind() {
        ErrorKind::Io(_) => "it exceeds the limit of 1 MiB of output".to_owned(),
        _ => reason(&error),
    })?;
    String::from_utf8(output.0).map_err(|error| error.to_string())
}

pub fn reason(error: &tera::Error) -> String {
    match error.kind() {
        ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report) => report.message().to_owned(),
        _ => error.to_string(),
    }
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
    Ok(numbers)
}

struct Output(Vec<u8>);

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > MAX_OUTPUT_BYTES {
            return Err(io::ErrorKind::StorageFull.into());
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
