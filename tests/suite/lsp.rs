//! The language server's side of the protocol. Its features are driven by a real client, in `tests/editor`.

use std::io::{Seek, Write};

use serde_json::{Value, json};

use crate::support::{Run, Site};

fn frame(body: impl ToString) -> String {
    let body = body.to_string();
    format!("Content-Length: {}\r\n\r\n{body}", body.len())
}

fn request(id: u32, method: &str, params: Value) -> String {
    frame(json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }))
}

fn notification(method: &str, params: Value) -> String {
    frame(json!({ "jsonrpc": "2.0", "method": method, "params": params }))
}

/// The exit status, and every message of the server's.
fn converse(site: &Site, input: &[String]) -> (Option<i32>, Vec<Value>) {
    let run = serve(site, &[site.root().to_str().unwrap(), "--stdio"], input);
    assert_eq!(run.stderr, "");
    (run.status, messages(&run))
}

fn serve(site: &Site, arguments: &[&str], input: &[String]) -> Run {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.concat().as_bytes()).and_then(|()| file.rewind()).unwrap();
    Run::of(site.command(&["lsp"]).args(arguments).stdin(file))
}

fn messages(run: &Run) -> Vec<Value> {
    let bodies = run.stdout.split("Content-Length: ").filter_map(|frame| frame.split_once("\r\n\r\n"));
    bodies.map(|(_, body)| serde_json::from_str(body).unwrap()).collect()
}

#[test]
fn no_wrong_request_or_notification_ends_the_server() {
    let site = Site::new("-- a.md --\n# Heading\n\n[b](b.md)");
    let document = json!({ "uri": format!("file://{}", site.path("a.md").display()) });
    let far = json!({ "line": 900, "character": 900 });
    let (status, messages) = converse(
        &site,
        &[
            request(1, "textDocument/hover", json!({})),
            request(2, "initialize", json!(7)),
            notification("initialized", Value::Null),
            request(3, "textDocument/definition", json!({ "textDocument": 5 })),
            request(4, "no/such", Value::Null),
            notification("textDocument/didOpen", json!([])),
            notification(
                "textDocument/didChange",
                json!({ "textDocument": document, "contentChanges": "x" }),
            ),
            notification("workspace/didChangeWatchedFiles", json!("x")),
            request(5, "textDocument/hover", json!({ "textDocument": document, "position": far })),
            request(6, "workspace/symbol", json!({ "query": "head" })),
            request(7, "shutdown", Value::Null),
            request(8, "workspace/symbol", json!({ "query": "" })),
            notification("exit", Value::Null),
        ],
    );
    assert_eq!(status, Some(0));
    let answer = |id: u32| messages.iter().find(|message| message["id"] == id).unwrap();
    assert_eq!([1, 3, 4, 8].map(|id| answer(id)["error"]["code"].clone()), [-32002, -32602, -32601, -32600]);
    assert_eq!(answer(5).get("result"), Some(&Value::Null));
    assert_eq!(answer(6)["result"][0]["name"], "Heading");
    assert!(messages.iter().any(|message| message["params"]["diagnostics"][0]["code"] == "undefined-link"));
}

#[test]
fn the_server_ends_when_its_editor_goes() {
    let (status, messages) = converse(&Site::new(""), &[request(1, "initialize", json!({}))]);
    assert_eq!((status, messages.len()), (Some(1), 1));
}

#[test]
fn a_frame_that_cannot_be_read_ends_the_server_with_the_reason() {
    let site = Site::new("-- a.md --\n# Heading\n");
    let start = request(1, "initialize", json!({})) + &request(2, "shutdown", Value::Null);
    for (junk, reason) in [
        (frame("{ not JSON"), "malformed"),
        (frame("[]"), "malformed"),
        (frame("[".repeat(5000)), "malformed"),
        ("words\n".into(), "malformed header"),
        ("Content-Type: text\r\n\r\n{}".into(), "Content-Length"),
        ("Content-Type: text\r\nContent-Length: 99999999999999999\r\n\r\n{}".into(), "limit of 512 MiB"),
    ] {
        let run = serve(&site, &[], &[start.clone(), junk]).expect_status(2).says(reason);
        assert_eq!(messages(&run).len(), 2, "what came before is answered");
    }
}

#[test]
fn no_site_is_sought_above_the_open_folder() {
    let site = Site::new("-- site.toml --\n-- other.md --\n[x](x.md)\n-- open/a.md --\n[b](b.md)\n");
    let uri = |name: &str| format!("file://{}", site.path(name).display());
    let open = |name: &str| {
        let document =
            json!({ "uri": uri(name), "languageId": "markdown", "version": 1, "text": site.read(name) });
        notification("textDocument/didOpen", json!({ "textDocument": document }))
    };
    let input =
        [request(1, "initialize", json!({ "rootUri": uri("open") })), open("open/a.md"), open("other.md")];
    let mut told = messages(&serve(&site, &[], &input));
    told.retain(|message| message["params"]["diagnostics"][0].is_object());
    assert!(
        !told.is_empty() && told.iter().all(|message| message["params"]["uri"] == uri("open/a.md")),
        "{told:?}"
    );
}
