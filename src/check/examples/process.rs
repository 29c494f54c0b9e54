//! Running a program with limits on its time and on what is kept of its output.

use std::io::{self, Read};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use wait_timeout::ChildExt;

/// Of each stream.
const KEPT_BYTES: u64 = 8 << 10;
/// Of each stream that is recorded whole.
const MOST_RECORDED: usize = 64 << 20;
/// A daemon that the program started may hold its pipes open for good.
const PIPE_GRACE: Duration = Duration::from_secs(2);

pub struct Outcome {
    pub ending: Ending,
    /// Standard error, or standard output if that was empty.
    pub output: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Accepted,
    Rejected,
    Crashed(ExitStatus),
    TimedOut,
    /// It printed more than so many bytes.
    Flooded(usize),
}

pub fn run(mut command: Command, limit: Duration) -> io::Result<Outcome> {
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let (mut child, group) = group::spawn(&mut command)?;
    let streams = [child.stderr.take().map(capture), child.stdout.take().map(capture)];
    let ending = finish(child, group, limit)?;
    let mut texts = streams.into_iter().flatten().filter_map(|text| text.recv_timeout(PIPE_GRACE).ok());
    Ok(Outcome { ending, output: texts.find(|text| !text.trim().is_empty()).unwrap_or_default() })
}

/// Runs a command, and returns all of its standard output and standard error. If it `merges`, the first holds
/// both, in the order of writing.
pub fn record(mut command: Command, merges: bool, limit: Duration) -> io::Result<(Ending, [Vec<u8>; 2])> {
    let ((output, output_end), (errors, errors_end)) = (io::pipe()?, io::pipe()?);
    command.stderr(if merges { &output_end } else { &errors_end }.try_clone()?).stdout(output_end);
    let (child, group) = group::spawn(&mut command)?;
    // A pipe ends only once our own ends for writing are closed.
    drop((command, errors_end));
    let streams = [output, errors].map(|stream| {
        let (sender, receiver) = mpsc::channel();
        // Past the limit the pipe is closed, which ends a program that goes on writing.
        thread::spawn(move || {
            let mut bytes = Vec::new();
            let _ = stream.take(MOST_RECORDED as u64 + 1).read_to_end(&mut bytes);
            let _ = sender.send(bytes);
        });
        receiver
    });
    let ending = finish(child, group, limit)?;
    let [output, errors] = streams.map(|stream| stream.recv_timeout(PIPE_GRACE).ok());
    Ok(match output.zip(errors).map(<[Vec<u8>; 2]>::from) {
        None => (Ending::TimedOut, Default::default()),
        Some(streams) if streams.iter().any(|bytes| bytes.len() > MOST_RECORDED) => {
            (Ending::Flooded(MOST_RECORDED), Default::default())
        }
        Some(streams) => (ending, streams),
    })
}

/// Waits for a program, and then ends whatever it left running.
fn finish(mut child: Child, group: group::Group, limit: Duration) -> io::Result<Ending> {
    let status = child.wait_timeout(limit);
    drop(group);
    let _ = child.kill();
    child.wait()?;
    Ok(match status? {
        None => Ending::TimedOut,
        Some(status) if status.success() => Ending::Accepted,
        Some(status) if status.code().is_some_and(|code| !is_exception(code)) => Ending::Rejected,
        Some(status) => Ending::Crashed(status),
    })
}

/// Windows has no signals. A crash ends a program with the code of its exception, such as `0xC0000005`, whose top
/// bits say "warning" or "error". An `exit(-1)` sets a bit that those leave clear.
fn is_exception(code: i32) -> bool {
    matches!(code.cast_unsigned() >> 28, 0x8 | 0xc | 0xe)
}

/// Reads a stream to its end, so that the program never blocks on it, and keeps the start.
fn capture(mut stream: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        let _ = stream.by_ref().take(KEPT_BYTES).read_to_end(&mut bytes);
        let is_cut = io::copy(&mut stream, &mut io::sink()).is_ok_and(|rest| rest > 0);
        let text = anstream::adapter::strip_str(&String::from_utf8_lossy(&bytes)).to_string();
        let _ = sender.send(if is_cut { text + "\n[the rest of the output is left out]" } else { text });
    });
    receiver
}

/// A compiler driver does its work in other processes, so each program gets a process group that is
/// killed whole. The terminal does not signal such a group, so Bindery ends them when it is interrupted.
#[cfg(unix)]
mod group {
    use std::ffi::c_int;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};
    use std::sync::Once;
    use std::sync::atomic::{AtomicI32, Ordering::SeqCst};

    // POSIX fixes these numbers: SIGHUP, SIGINT and SIGTERM; SIGKILL.
    const INTERRUPTS: [c_int; 3] = [1, 2, 15];
    const KILL: c_int = 9;
    const DEFAULT: usize = 0;
    const IGNORE: usize = 1;

    unsafe extern "C" {
        safe fn kill(process: c_int, signal: c_int) -> c_int;
        safe fn raise(signal: c_int) -> c_int;
        fn signal(signal: c_int, handler: usize) -> usize;
    }

    /// The groups that are running, and zeros. A signal handler may take no lock.
    static RUNNING: [AtomicI32; 1024] = [const { AtomicI32::new(0) }; 1024];

    /// Kills the group when it is dropped.
    pub struct Group(c_int, Option<&'static AtomicI32>);

    pub fn spawn(command: &mut Command) -> std::io::Result<(Child, Group)> {
        static HANDLERS: Once = Once::new();
        HANDLERS.call_once(|| {
            for number in INTERRUPTS {
                // SAFETY: the handler uses only atomics and functions that are async-signal-safe.
                unsafe {
                    if signal(number, interrupted as *const () as usize) == IGNORE {
                        signal(number, IGNORE);
                    }
                }
            }
        });
        let child = command.process_group(0).spawn()?;
        let id = child.id() as c_int;
        let slot = RUNNING.iter().find(|slot| slot.compare_exchange(0, id, SeqCst, SeqCst).is_ok());
        Ok((child, Group(id, slot)))
    }

    impl Drop for Group {
        fn drop(&mut self) {
            kill(-self.0, KILL);
            self.1.inspect(|slot| slot.store(0, SeqCst));
        }
    }

    extern "C" fn interrupted(number: c_int) {
        for id in RUNNING.iter().map(|slot| slot.load(SeqCst)).filter(|&id| id != 0) {
            kill(-id, KILL);
        }
        // SAFETY: this restores the default action.
        unsafe { signal(number, DEFAULT) };
        raise(number);
    }
}

#[cfg(not(unix))]
mod group {
    pub struct Group;

    pub fn spawn(command: &mut std::process::Command) -> std::io::Result<(std::process::Child, Group)> {
        Ok((command.spawn()?, Group))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_crash_on_windows_is_no_rejection() {
        let codes = [0xc000_0005_u32, 0xc000_0409, 0x8000_0003, 0xe06d_7363, 1, 255, u32::MAX];
        let crashes = codes.map(|code| super::is_exception(code.cast_signed()));
        assert_eq!(crashes, [true, true, true, true, false, false, false]);
    }
}
