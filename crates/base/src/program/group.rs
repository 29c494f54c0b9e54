//! A compiler driver does its work in other processes, so each program gets a process group that is killed whole.
//! The terminal does not signal such a group, so Bindery ends them all when it is interrupted.

use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::{io, mem, ptr, thread};

use libc::{SIGHUP, SIGINT, SIGKILL, SIGTERM, c_int, pid_t};
use signal_hook::iterator::Signals;

/// A running program's process group, which is killed when it is dropped.
pub struct Group(pid_t);

pub fn spawn(command: &mut Command) -> io::Result<(Child, Group)> {
    static WATCHING: Once = Once::new();
    WATCHING.call_once(watch_for_interrupts);
    let mut running = running();
    let child = command.process_group(0).spawn()?;
    let id = child.id().cast_signed();
    running.push(id);
    Ok((child, Group(id)))
}

impl Drop for Group {
    fn drop(&mut self) {
        kill(self.0);
        running().retain(|&id| id != self.0);
    }
}

fn running() -> MutexGuard<'static, Vec<pid_t>> {
    static RUNNING: Mutex<Vec<pid_t>> = Mutex::new(Vec::new());
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

fn watch_for_interrupts() {
    let interrupts = [SIGHUP, SIGINT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal));
    let Ok(mut signals) = Signals::new(interrupts) else { return };
    thread::spawn(move || {
        for signal in signals.forever() {
            // The lock keeps another program from starting before Bindery has ended.
            let running = running();
            running.iter().copied().for_each(kill);
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
}

/// Whether Bindery was started with the signal ignored, as under `nohup`.
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and a call with no new action only reads the present one.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

fn kill(group: pid_t) {
    // SAFETY: the call touches no memory.
    unsafe { libc::killpg(group, SIGKILL) };
}
