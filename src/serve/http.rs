//! Answering requests from the current site. Only names of the site are looked up, never paths.

use std::convert::Infallible;
use std::hash::{DefaultHasher, Hasher};
use std::net::{IpAddr, TcpListener};
use std::sync::{Arc, LazyLock};

use axum::Router;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Redirect, Response};
use regex::bytes::Regex;
use tokio::sync::watch::Receiver;

use super::Current;
use bindery_base::diagnostic::Fatal;
use bindery_base::guard::STACK_BYTES;
use bindery_base::html::escape;
use bindery_base::url;
use bindery_emit::Output;

pub const NOT_FOUND: &str = "404.html";
const EVENTS: &str = "/_bindery/events";
const SCRIPT: &str = "/_bindery/preview.js";
/// Pages rendered at once. More would only take memory.
const RENDERERS: usize = 8;

#[derive(Clone)]
struct Shared {
    /// The host's name, as given to `--host`.
    host: Arc<str>,
    current: Receiver<Current>,
}

/// Starts answering on a thread of its own.
pub fn spawn(listener: TcpListener, host: String, current: Receiver<Current>) -> Result<(), Fatal> {
    let failed = || Fatal::io("start", "the server".as_ref());
    let mut builder = tokio::runtime::Builder::new_current_thread();
    let runtime = builder
        .enable_all()
        .max_blocking_threads(RENDERERS)
        .thread_stack_size(STACK_BYTES)
        .build()
        .map_err(failed())?;
    listener.set_nonblocking(true).map_err(failed())?;
    let listener =
        runtime.block_on(async { tokio::net::TcpListener::from_std(listener) }).map_err(failed())?;
    let router = Router::new().fallback(answer).with_state(Shared { host: host.into(), current });
    std::thread::spawn(move || runtime.block_on(async { axum::serve(listener, router).await }));
    Ok(())
}

async fn answer(State(shared): State<Shared>, request: Request) -> Response {
    let host = request.headers().get(header::HOST).and_then(|host| host.to_str().ok());
    if !host.is_some_and(|host| is_own_host(host, &shared.host)) {
        return (StatusCode::FORBIDDEN, "This preview answers only at its own address.\n").into_response();
    }
    if !matches!(*request.method(), Method::GET | Method::HEAD) {
        return (StatusCode::METHOD_NOT_ALLOWED, [(header::ALLOW, "GET, HEAD")]).into_response();
    }
    let mut response = match request.uri().path() {
        EVENTS => events(shared.current).into_response(),
        SCRIPT => with_type(StatusCode::OK, SCRIPT, include_str!("../../assets/scripts/preview.js").into()),
        path => {
            let (path, current) =
                (url::decode(&path[1.min(path.len())..]).into_owned(), shared.current.borrow().clone());
            let rendered = tokio::task::spawn_blocking(move || file(&current, &path)).await;
            rendered.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
        }
    };
    response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}

/// Another site can point its own name at this address, to read the preview from a visitor's browser.
/// It cannot do that with `localhost` or a bare address.
fn is_own_host(header: &str, own: &str) -> bool {
    let Ok(authority) = header.parse::<Authority>() else { return false };
    let name = authority.host().trim_matches(['[', ']']).to_ascii_lowercase();
    let listens_widely = own.parse::<IpAddr>().is_ok_and(|address| address.is_unspecified());
    let is_own_address = name.parse::<IpAddr>().is_ok_and(|address| address.is_loopback() || listens_widely);
    is_own_address || name == "localhost" || name.ends_with(".localhost") || name.eq_ignore_ascii_case(own)
}

/// The status now, and again whenever it changes.
fn events(mut current: Receiver<Current>) -> impl IntoResponse {
    current.mark_changed();
    let stream = futures_util::stream::unfold(current, |mut current| async {
        current.changed().await.ok()?;
        let status = serde_json::to_string(&current.borrow_and_update().status).ok()?;
        Some((Ok::<_, Infallible>(Event::default().data(status)), current))
    });
    Sse::new(stream).keep_alive(KeepAlive::default())
}

fn file(current: &Current, path: &str) -> Response {
    // The site answers under the path of its `base-url` too, which is where the links of its 404 page lead.
    let prefix = url::decode(&current.emitter.site.config.base_path().unwrap_or("/")[1..]);
    if let Some(response) =
        found(current, "", path).or_else(|| found(current, &prefix, path.strip_prefix(&*prefix)?))
    {
        return response;
    }
    match current.emitter.output(NOT_FOUND) {
        _ if prefix.strip_suffix('/') == Some(path) => to_folder(path),
        Some(output) => rendered(current, StatusCode::NOT_FOUND, NOT_FOUND, output),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

/// The answer for a path of the site, which the request had after `prefix`.
fn found(current: &Current, prefix: &str, path: &str) -> Option<Response> {
    let emitter = &current.emitter;
    let is_folder = path.is_empty() || path.ends_with('/');
    let names = if is_folder {
        vec![format!("{path}index.html")]
    } else {
        vec![path.to_owned(), format!("{path}.html")]
    };
    if let Some((name, output)) = names.iter().find_map(|name| Some((name, emitter.output(name)?))) {
        return Some(rendered(current, StatusCode::OK, name, output));
    }
    emitter.output(&format!("{path}/index.html")).map(|_| to_folder(&format!("{prefix}{path}")))
}

fn to_folder(path: &str) -> Response {
    Redirect::temporary(&format!("/{}/", url::encode_path(path))).into_response()
}

fn rendered(current: &Current, status: StatusCode, name: &str, output: Output) -> Response {
    match current.emitter.render(output) {
        Ok(bytes) if name.ends_with(".html") => page(current, status, bytes.into_owned()),
        Ok(bytes) => with_type(status, name, bytes.into_owned().into()),
        Err(_) if matches!(output, Output::Copy(_)) => StatusCode::NOT_FOUND.into_response(),
        Err(failure) => {
            let html = format!(
                "<!doctype html><meta name=\"viewport\" content=\"width=device-width\">\
                 <meta name=\"color-scheme\" content=\"light dark\"><title>Error</title>\
                 <h1>This page cannot be rendered</h1><pre style=\"white-space:pre-wrap\">{}</pre>",
                escape(&failure.to_string())
            );
            page(current, StatusCode::INTERNAL_SERVER_ERROR, html.into_bytes())
        }
    }
}

/// HTML with the preview's script. That comes first, where nothing that the page leaves open can swallow it.
fn page(current: &Current, status: StatusCode, mut html: Vec<u8>) -> Response {
    let mut hasher = DefaultHasher::new();
    hasher.write(&html);
    let (hash, pages, styles) = (hasher.finish(), current.status.pages, current.status.styles);
    let script = format!(
        "<script src=\"{SCRIPT}\" defer data-pages=\"{pages}\" data-styles=\"{styles}\" data-hash=\"{hash}\"></script>"
    );
    let start = after_doctype(&html);
    html.splice(start..start, script.bytes());
    ([(header::ETAG, format!("\"{hash}\""))], with_type(status, "page.html", html.into())).into_response()
}

/// An element before the doctype would put the browser in quirks mode.
fn after_doctype(html: &[u8]) -> usize {
    static PROLOGUE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?is-u)^(\xEF\xBB\xBF)?((\s|<!--.*?-->|<\?[^>]*>)*<!doctype[^>]*>)?")
            .expect("a valid pattern")
    });
    PROLOGUE.find(html).map_or(0, |prologue| prologue.end())
}

fn with_type(status: StatusCode, name: &str, body: Body) -> Response {
    let kind = mime_guess::from_path(name).first_or_octet_stream();
    let charset = if kind.type_() == "text" { "; charset=utf-8" } else { "" };
    (status, [(header::CONTENT_TYPE, format!("{kind}{charset}"))], body).into_response()
}
