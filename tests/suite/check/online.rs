//! Every link here leads to a server that the test starts on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::places;
use crate::support::{Run, Site};

/// Answers by the first name of the path.
struct Server {
    host: String,
    log: Arc<Log>,
}

#[derive(Default)]
struct Log {
    requests: Mutex<Vec<(String, Instant)>>,
    busy: AtomicUsize,
    most_busy: AtomicUsize,
}

impl Server {
    fn start() -> Server {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Server { host: listener.local_addr().unwrap().to_string(), log: Arc::default() };
        let log = server.log.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let log = log.clone();
                std::thread::spawn(move || log.answer(stream));
            }
        });
        server
    }

    /// A site with a link to each path, one a line.
    fn site(&self, paths: &[&str]) -> Site {
        let links = paths.iter().map(|path| format!("[x](<http://{}/{path}>)\n", self.host));
        Site::new(&format!("-- content/a.md --\n{}", String::from_iter(links)))
    }

    fn check(&self, site: &Site, flags: &[&str]) -> Run {
        online(site, &[&["--allow-host", &self.host], flags].concat())
    }

    /// When the path was asked for.
    fn asked(&self, path: &str) -> Vec<Instant> {
        let requests = self.log.requests.lock().unwrap();
        requests.iter().filter(|request| request.0 == path).map(|request| request.1).collect()
    }
}

impl Log {
    fn answer(&self, mut stream: TcpStream) {
        let lines = BufReader::new(&stream).lines().map_while(Result::ok);
        let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
        let Some(path) = head.first().and_then(|line| line.split(' ').nth(1)?.strip_prefix('/')) else {
            return;
        };
        let mut requests = self.requests.lock().unwrap();
        let is_first = requests.iter().all(|request| request.0 != path);
        requests.push((path.to_owned(), Instant::now()));
        drop(requests);
        let status = match path.split_once('/').unwrap_or((path, "")) {
            ("hang", _) => return drop(stream.read_to_end(&mut Vec::new())),
            ("status", code) => format!("{code} Status\r\nRetry-After: 0"),
            ("wait", seconds) if is_first => format!("429 Busy\r\nRetry-After: {seconds}"),
            ("to", place) => format!("302 Found\r\nLocation: http://{place}"),
            ("html", _) if !head.iter().any(|line| line.eq_ignore_ascii_case("accept: text/html, */*")) => {
                "404 Not Found".into()
            }
            ("moved", _) => "301 Moved\r\nLocation: ../new/é b#part".into(),
            ("loop", _) => "302 Found\r\nLocation: /loop".into(),
            ("slow", _) => {
                self.most_busy.fetch_max(self.busy.fetch_add(1, SeqCst) + 1, SeqCst);
                std::thread::sleep(Duration::from_millis(30));
                self.busy.fetch_sub(1, SeqCst);
                "200 OK".into()
            }
            _ => "200 OK".into(),
        };
        let _ = write!(stream, "HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    }
}

fn online(site: &Site, flags: &[&str]) -> Run {
    let mut command = site.command(&[&["check", "--format", "json", "--online"], flags].concat());
    Run::of(command.env("XDG_CACHE_HOME", site.path("cache")))
}

#[test]
fn only_the_servers_word_makes_a_link_dead() {
    let server = Server::start();
    let site =
        server.site(&["a é", "status/404", "status/410", "status/429", "status/503", "status/403", "loop"]);
    let codes =
        Vec::from_iter(server.check(&site, &[]).expect_status(1).diagnostics().into_iter().map(|f| f.code));
    assert_eq!(codes, [["dead-url"; 2].as_slice(), &["unchecked-url"; 4]].concat());
    assert_eq!(["a%20%C3%A9", "status/404", "status/503"].map(|path| server.asked(path).len()), [1, 1, 3]);
}

#[test]
fn a_time_out_is_no_dead_link() {
    let server = Server::start();
    let run = server.check(&server.site(&["hang"]), &["--timeout", "0.2"]).expect_status(0).says("timed out");
    assert_eq!(places(&run), ["content/a.md:1 unchecked-url"]);
}

#[test]
fn retry_after_is_honoured() {
    let server = Server::start();
    assert!(server.check(&server.site(&["wait/1"]), &[]).diagnostics().is_empty());
    let asked = server.asked("wait/1");
    assert!(asked[1] - asked[0] >= Duration::from_secs(1));

    let site = server.site(&["wait/3600", "z"]);
    let run = server.check(&site, &["--per-host", "1"]).expect_status(0).says("asked to wait 3600 s");
    assert_eq!(
        (run.diagnostics().len(), server.asked("wait/3600").len(), server.asked("z").len()),
        (2, 1, 0)
    );
}

#[test]
fn a_host_gets_no_more_requests_at_a_time_than_its_limit() {
    let server = Server::start();
    let paths = ["slow/1", "slow/2", "slow/3", "slow/4", "slow/5", "slow/6"];
    for (flags, limit) in [(&["--per-host", "1"][..], 1), (&[], 2)] {
        assert!(server.check(&server.site(&paths), flags).diagnostics().is_empty());
        assert!((1..=limit).contains(&server.log.most_busy.load(SeqCst)));
    }
}

#[test]
fn a_live_link_is_asked_for_once_a_day_and_a_dead_one_each_time() {
    let server = Server::start();
    let site = server.site(&["a#one", "a#two", "status/404", "status/404"]);
    let counts = || ["a", "status/404"].map(|path| server.asked(path).len());
    for run in 1..=2 {
        assert_eq!(server.check(&site, &[]).diagnostics().len(), 2);
        assert_eq!(counts(), [1, run]);
    }
    site.write(
        "old.json",
        format!(r#"{{"bindery-link-cache":1,"alive":{{"http://{}/a":1000}}}}"#, server.host),
    );
    server.check(&site, &["--link-cache", "old.json"]);
    assert_eq!(counts(), [2, 3]);
    server.check(&site, &["--link-cache", "content/a.md"]).expect_status(2).says("is not a link cache");
}

#[test]
fn nothing_is_asked_without_the_flag_or_of_a_private_host_that_is_not_allowed() {
    let server = Server::start();
    let site = server.site(&["a"]);
    assert!(site.diagnostics().is_empty());
    let run = online(&site, &[]).expect_status(0).says(&format!("--allow-host {}", server.host));
    assert_eq!(places(&run), ["content/a.md:1 unchecked-url"]);
    assert!(server.asked("a").is_empty());
}

#[test]
fn a_redirect_is_followed_only_to_a_host_that_is_allowed() {
    let (first, second) = (Server::start(), Server::start());
    let site = first.site(&[&format!("to/{}/status/404", second.host)]);
    first.check(&site, &[]).expect_status(0).says("private address");
    assert!(second.asked("status/404").is_empty());
    assert_eq!(places(&first.check(&site, &["--allow-host", &second.host])), ["content/a.md:1 dead-url"]);
}

#[test]
fn images_redirects_and_asciidoc_links_count_too() {
    let server = Server::start();
    let files = "-- site.toml --\n[redirects]\n'old.html' = 'URL'\n-- content/a.md --\n![x](URL) <mailto:a@example.org>
-- content/b.adoc --\nURL[x]\n";
    let site = Site::new(&files.replace("URL", &format!("http://{}/status/404", server.host)));
    let expected = ["content/a.md:1 dead-url", "content/b.adoc:1 dead-url", "site.toml:2 dead-url"];
    assert_eq!(places(&server.check(&site, &[])), expected);
}

#[test]
fn a_server_is_asked_as_a_browser_would_ask_it() {
    let server = Server::start();
    let site = server.site(&["html", "status/404/../../plain", "moved/old"]);
    assert_eq!(places(&server.check(&site, &[])), [""; 0]);
    assert_eq!(["plain", "new/%C3%A9%20b"].map(|path| server.asked(path).len()), [1, 1]);
}
