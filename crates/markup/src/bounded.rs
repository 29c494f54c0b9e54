//! Rendering a call of a macro or component within limits on its output and its work.

use std::io::{self, Write};

use tera::{Context, ErrorKind, Tera};

use bindery_base::metering;
use bindery_base::source::Reader;

pub const MAX_OUTPUT_BYTES: usize = 1 << 20;
pub const TOO_MUCH_OUTPUT: &str = "it exceeds the limit of 1 MiB of output";
/// The most work of all the calls in a document.
pub const MAX_DOCUMENT_WORK: usize = 128 << 20;

/// Adds a template to a set from [`metering::templates`], or says why it is not valid.
pub fn add(templates: &mut Tera, name: &str, template: &str) -> Result<(), String> {
    templates.add_raw_template(name, &metering::metered(template)).map_err(|error| reason(&error))
}

/// What a template yields, or why it yields nothing. `reader` is that of the document that calls it.
pub fn render(templates: &Tera, name: &str, context: &Context, reader: &Reader) -> Result<String, String> {
    if reader.add_work(0) > MAX_DOCUMENT_WORK {
        return Err("it exceeds the limit of 128 MiB of work for the templates of one document".into());
    }
    metering::start(0);
    let mut output = Output(Vec::new());
    let rendered = templates.render_to(name, context, &mut output);
    reader.add_work(metering::work());
    rendered.map_err(|error| match error.kind() {
        ErrorKind::Io(_) => TOO_MUCH_OUTPUT.to_owned(),
        _ => reason(&error),
    })?;
    String::from_utf8(output.0).map_err(|error| error.to_string())
}

fn reason(error: &tera::Error) -> String {
    match error.kind() {
        ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report) => report.message().to_owned(),
        _ => error.to_string(),
    }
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
