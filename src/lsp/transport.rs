//! JSON-RPC messages in the protocol's frames. A bad frame costs that one message and no other.

use std::io::{self, BufRead, Read, Write};

use serde_json::{Value, json};

/// Room for the largest source file with every character escaped.
const MAX_MESSAGE_BYTES: u64 = 512 << 20;
const MAX_HEADER_BYTES: u64 = 1 << 20;

pub enum Message {
    Request {
        id: Value,
        method: String,
        params: Value,
    },
    Notification {
        method: String,
        params: Value,
    },
    /// The answer to a request of the server's, none of which needs one.
    Response,
    Malformed {
        id: Value,
        refusal: Refusal,
    },
}

/// Why a request has no result.
#[derive(Debug)]
pub struct Refusal {
    code: i32,
    pub message: String,
}

impl Refusal {
    pub const PARSE_ERROR: i32 = -32700;
    pub const INVALID_REQUEST: i32 = -32600;
    pub const METHOD_NOT_FOUND: i32 = -32601;
    pub const INVALID_PARAMS: i32 = -32602;
    pub const INTERNAL_ERROR: i32 = -32603;
    pub const NOT_INITIALIZED: i32 = -32002;
    const REQUEST_FAILED: i32 = -32803;

    pub fn new(code: i32, message: impl ToString) -> Refusal {
        Refusal { code, message: message.to_string() }
    }

    /// A well-formed request that cannot be met. Editors show the message.
    pub fn failed(message: impl ToString) -> Refusal {
        Refusal::new(Refusal::REQUEST_FAILED, message)
    }
}

impl From<serde_json::Error> for Refusal {
    fn from(error: serde_json::Error) -> Refusal {
        Refusal::new(Refusal::INVALID_PARAMS, error)
    }
}

/// The next message, or `None` at the end of the input.
pub fn read(input: &mut impl BufRead) -> io::Result<Option<Message>> {
    let unreadable = |reason: String| Message::Malformed {
        id: Value::Null,
        refusal: Refusal::new(Refusal::PARSE_ERROR, reason),
    };
    let mut length: Option<u64> = None;
    loop {
        let mut line = Vec::new();
        if input.take(MAX_HEADER_BYTES).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        // After a wrong length, the rest of that message stands before the next header.
        if let Some((_, value)) = line.rsplit_once("content-length:") {
            length = value.trim().parse().ok();
        } else if line.trim().is_empty() {
            break;
        }
    }
    let Some(length) = length.filter(|&length| length <= MAX_MESSAGE_BYTES) else {
        return Ok(Some(unreadable("a message needs a Content-Length of at most 512 MiB".into())));
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body)?;
    Ok(Some(serde_json::from_slice(&body).map_or_else(|error| unreadable(error.to_string()), classify)))
}

fn classify(mut message: Value) -> Message {
    let is_response = message.get("result").or(message.get("error")).is_some();
    let mut take = |key: &str| message.get_mut(key).map_or(Value::Null, Value::take);
    match (take("id"), take("method"), take("params")) {
        (Value::Null, Value::String(method), params) => Message::Notification { method, params },
        (id @ (Value::Number(_) | Value::String(_)), Value::String(method), params) => {
            Message::Request { id, method, params }
        }
        (_, Value::Null, _) if is_response => Message::Response,
        (id, ..) => Message::Malformed {
            id: if id.is_number() || id.is_string() { id } else { Value::Null },
            refusal: Refusal::new(Refusal::INVALID_REQUEST, "this is no request, response or notification"),
        },
    }
}

pub fn respond(id: Value, result: Result<Value, Refusal>) {
    match result {
        Ok(result) => send(vec![("id", id), ("result", result)]),
        Err(Refusal { code, message }) => {
            send(vec![("id", id), ("error", json!({ "code": code, "message": message }))])
        }
    }
}

pub fn notify(method: &str, params: Value) {
    send(vec![("method", method.into()), ("params", params)]);
}

/// Sends a request whose answer does not matter. Each method is requested at most once.
pub fn request(method: &str, params: Value) {
    send(vec![("id", method.into()), ("method", method.into()), ("params", params)]);
}

/// Shows the user a warning.
pub fn warn(message: &str) {
    notify("window/showMessage", json!({ "type": 2, "message": message }));
}

/// Shows the user a notice.
pub fn inform(message: &str) {
    notify("window/showMessage", json!({ "type": 3, "message": message }));
}

/// Writes to the editor's log.
pub fn log(message: &str) {
    notify("window/logMessage", json!({ "type": 2, "message": message }));
}

fn send(fields: Vec<(&str, Value)>) {
    let body = Value::from_iter([("jsonrpc", "2.0".into())].into_iter().chain(fields)).to_string();
    let mut output = io::stdout().lock();
    // An editor that has gone closes the input too, which ends the server.
    let _ = write!(output, "Content-Length: {}\r\n\r\n{body}", body.len()).and_then(|()| output.flush());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_message_after_any_junk_is_read() {
        let frame = |body: &str| format!("Content-Length: {}\r\n\r\n{body}", body.len()).into_bytes();
        let junk: [&[u8]; 10] = [
            b"\r\n",
            b"words",
            b"\xff\xfe\n",
            b"Content-Length: x\r\n\r\n{}",
            b"Content-Length: 99999999999999\r\n\r\n{}",
            b"Content-Length: 2\r\n\r\n{\"id\": 1}",
            b"Content-Type: text\r\n\r\n{}",
            &frame("[1]"),
            &frame("{\"id\": {}, \"method\": 4}"),
            &frame(&"[".repeat(5000)),
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let mut input: Vec<u8> = (0..4).flat_map(|_| junk[random.usize(..junk.len())].to_vec()).collect();
            input.extend(frame(r#"{"id": 7, "method": "寄存器"}"#));
            let mut input = &input[..];
            let last = std::iter::from_fn(|| read(&mut input).unwrap()).last();
            assert!(
                matches!(last, Some(Message::Request { id, method, .. }) if id == 7 && method == "寄存器")
            );
        }
    }
}
