//! The messages on standard input and output.

use std::io::{self, BufRead, Read};

use gen_lsp_types::{MessageType, ShowMessageParams};
use lsp_server::{ErrorCode, Message, Notification, RequestId, Response, ResponseError};
use serde::Serialize;
use serde_json::Value;

pub type Answer = Result<Value, ResponseError>;

/// The next message, or `None` at the end of the input.
pub fn read(input: &mut impl BufRead) -> io::Result<Option<Message>> {
    // The library allocates as many bytes as a header asks for. This is room for the largest source file, escaped.
    const MOST_BYTES: f64 = (512 << 20) as f64;
    let mut header = String::new();
    while input.read_line(&mut header)? > "\r\n".len() && header.ends_with("\r\n") {}
    if header
        .split(|c: char| !c.is_ascii_digit())
        .any(|number| number.parse().is_ok_and(|n: f64| n > MOST_BYTES))
    {
        return Err(io::Error::other("a message exceeds the limit of 512 MiB"));
    }
    Message::read(&mut header.as_bytes().chain(input))
}

pub fn send(message: impl Into<Message>) {
    // An editor that has gone closes the input too, which ends the server.
    let _ = message.into().write(&mut io::stdout().lock());
}

pub fn respond(id: RequestId, response_result: Answer) {
    send(Response { id, response_result });
}

pub fn refusal(code: ErrorCode, message: impl ToString) -> ResponseError {
    ResponseError { code: code as i32, message: message.to_string(), data: None }
}

pub fn notify(method: &str, params: impl Serialize) {
    send(Notification::new(method.into(), params));
}

/// Shows the user a message.
pub fn show(kind: MessageType, message: String) {
    notify("window/showMessage", ShowMessageParams { kind, message });
}
