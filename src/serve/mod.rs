//! The preview server. One thread rebuilds and swaps in a whole new site; requests render from
//! whichever site was current when they came, so none sees half a rebuild.

mod http;
mod watch;

use std::io::ErrorKind;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::{Instant, SystemTime};

use indicatif::ProgressBar;
use rustc_hash::FxHashSet;
use serde::Serialize;
use tokio::sync::watch::Sender;

use crate::check;
use crate::config::Options;
use crate::diagnostic::{Diagnostic, Fatal};
use crate::emit::{Emitter, Output};
use crate::pipeline::Pipeline;
use watch::{Change, Watcher};

const DEFAULT_PORT: u16 = 3000;
/// The browser shows no more faults than this.
const SHOWN_FAULTS: usize = 50;

/// What the server has to tell its terminal.
pub enum Event<'a> {
    /// `new` are those of the diagnostics that the last build did not have.
    Built {
        pages: usize,
        diagnostics: &'a [Diagnostic],
        new: &'a [Diagnostic],
        started: Instant,
    },
    Failed(&'a Fatal),
    Ready,
}

/// What requests are answered from.
#[derive(Clone)]
struct Current {
    emitter: Arc<Emitter>,
    status: Status,
}

/// What the browser is told.
#[derive(Clone, Serialize)]
struct Status {
    /// Changes when pages may have changed. It starts from the clock, so a restart changes it too.
    pages: u64,
    /// Changes when only style sheets have.
    styles: u64,
    faults: Vec<Fault>,
    /// How many there are in all.
    total: usize,
}

#[derive(Clone, Serialize)]
struct Fault {
    severity: &'static str,
    text: String,
}

/// Listens on `port`, or else on the first free one from the default.
pub fn listen(host: &str, port: Option<u16>) -> Result<TcpListener, Fatal> {
    let first = port.unwrap_or(DEFAULT_PORT);
    let mut attempt = TcpListener::bind((host, first));
    for next in (first..first.saturating_add(100)).skip(1).filter(|_| port.is_none()) {
        match &attempt {
            Err(error) if error.kind() == ErrorKind::AddrInUse => attempt = TcpListener::bind((host, next)),
            _ => break,
        }
    }
    attempt.map_err(Fatal::io("listen on", format!("{host}:{first}").as_ref()))
}

/// Serves until the process is ended. Only a failure of the first build is returned.
pub fn run(options: Options, listener: TcpListener, host: String, tell: &dyn Fn(Event)) -> Result<(), Fatal> {
    let started = Instant::now();
    let mut pipeline = Pipeline::new(options, true);
    let emitter = build(&mut pipeline)?;
    let clock = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_micros() as u64);
    let status = Status { pages: clock, styles: 0, faults: Vec::new(), total: 0 };
    let current = Sender::new(Current { emitter, status });
    let mut server =
        Server { pipeline, watcher: Watcher::new()?, current, reported: FxHashSet::default(), tell };
    server.report(started, false);
    server.watch();
    http::spawn(listener, host, server.current.subscribe())?;
    tell(Event::Ready);
    loop {
        let change = server.watcher.wait();
        server.rebuild(change);
    }
}

struct Server<'a> {
    pipeline: Pipeline,
    watcher: Watcher,
    current: Sender<Current>,
    /// The faults of the last build, so that the terminal shows each once.
    reported: FxHashSet<String>,
    tell: &'a dyn Fn(Event),
}

impl Server<'_> {
    fn rebuild(&mut self, change: Change) {
        let started = Instant::now();
        match build(&mut self.pipeline) {
            Ok(emitter) => {
                // The old site is freed after the lock is let go.
                let _old = self.current.borrow().emitter.clone();
                self.current.send_modify(|current| {
                    current.emitter = emitter;
                    match change {
                        Change::Styles => current.status.styles += 1,
                        Change::Pages | Change::Files => current.status.pages += 1,
                    }
                });
                // The page is served by now; binding every link of the site can follow.
                self.report(started, change == Change::Files);
            }
            Err(failure) => {
                (self.tell)(Event::Failed(&failure));
                self.show(vec![Fault { severity: "error", text: failure.to_string() }], 1);
            }
        }
        self.watch();
    }

    /// A `quiet` build is not told of unless its faults changed: the file may be this server's own log.
    fn report(&mut self, started: Instant, quiet: bool) {
        let emitter = self.current.borrow().emitter.clone();
        let diagnostics = check::diagnostics(&emitter);
        let key = |fault: &Diagnostic| format!("{} {}", fault.span.file.path.display(), fault.message);
        let new: Vec<Diagnostic> =
            diagnostics.iter().filter(|fault| !self.reported.contains(&key(fault))).cloned().collect();
        let reported = std::mem::replace(&mut self.reported, diagnostics.iter().map(key).collect());
        if !quiet || reported != self.reported {
            (self.tell)(Event::Built {
                pages: emitter.site.pages().count(),
                diagnostics: &diagnostics,
                new: &new,
                started,
            });
        }
        // What the last save caused comes first.
        let old = diagnostics.iter().filter(|fault| reported.contains(&key(fault)));
        let shown = new.iter().chain(old).take(SHOWN_FAULTS);
        self.show(
            shown.map(|fault| Fault { severity: fault.severity.name(), text: fault.render(false) }).collect(),
            diagnostics.len(),
        );
    }

    fn show(&self, faults: Vec<Fault>, total: usize) {
        self.current.send_modify(|current| (current.status.faults, current.status.total) = (faults, total));
    }

    fn watch(&mut self) {
        let emitter = self.current.borrow().emitter.clone();
        if let Err(failure) = self.watcher.follow(&emitter.site, self.pipeline.inputs()) {
            (self.tell)(Event::Failed(&failure));
        }
    }
}

/// A site whose own templates are known to render, so that a broken one never replaces a good one.
fn build(pipeline: &mut Pipeline) -> Result<Arc<Emitter>, Fatal> {
    let emitter = pipeline.run(&ProgressBar::hidden())?;
    if emitter.theme.is_customised() {
        let first_and_last =
            [emitter.site.home()].into_iter().chain(emitter.site.navigation.order.last().copied());
        first_and_last.into_iter().try_for_each(|page| emitter.render(Output::Page(page)).map(drop))?;
    }
    Ok(Arc::new(emitter))
}
