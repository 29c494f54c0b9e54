//! Keeping a link in a pull request from reaching into the network of the machine that checks it.
//!
//! The guard is the client's resolver. So it sees every hop of a redirect, and the client connects only
//! to addresses that it has seen.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr};
use std::str::FromStr;

use ureq::http::Uri;
use ureq::http::uri::Authority;
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::NextTimeout;

/// `HOST` or `HOST:PORT`, as links write it.
#[derive(Clone, Debug)]
pub struct AllowedHost(Authority);

impl FromStr for AllowedHost {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let bracketed = text.parse::<std::net::Ipv6Addr>().map_or(text.to_owned(), |_| format!("[{text}]"));
        let authority = bracketed.parse::<Authority>().ok();
        // A port that is no number must not come to mean every port.
        let is_whole =
            |host: &Authority| !text.contains('@') && (host.port().is_some() || host.host() == bracketed);
        authority.filter(is_whole).map(AllowedHost).ok_or("write HOST or HOST:PORT, with no scheme or path")
    }
}

#[derive(Debug)]
pub struct Guard {
    pub allowed: Vec<AllowedHost>,
}

/// A host that the guard refused.
#[derive(Debug)]
pub struct Private {
    pub host: String,
}

impl fmt::Display for Private {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "it leads to `{}`, which has a private address", self.host)
    }
}

impl std::error::Error for Private {}

impl Resolver for Guard {
    fn resolve(
        &self,
        uri: &Uri,
        config: &ureq::config::Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let addresses = DefaultResolver::default().resolve(uri, config, timeout)?;
        let host = uri.host().unwrap_or("");
        let is_allowed = |port: u16| {
            self.allowed.iter().any(|AllowedHost(allowed)| {
                allowed.host().eq_ignore_ascii_case(host) && allowed.port_u16().is_none_or(|own| own == port)
            })
        };
        match addresses.iter().find(|address| is_private(address.ip()) && !is_allowed(address.port())) {
            Some(address) => {
                Err(ureq::Error::Other(Box::new(Private { host: format!("{host}:{}", address.port()) })))
            }
            None => Ok(addresses),
        }
    }
}

/// Whether the address is not one of the public internet, by IANA's special-purpose registries.
fn is_private(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(v4) => {
            let is_reserved = matches!(
                v4.octets(),
                [0 | 127 | 224.., ..] | [100, 64..128, ..] | [192, 0, 0, _] | [198, 18 | 19, ..]
            );
            is_reserved || v4.is_private() || v4.is_link_local() || v4.is_documentation()
        }
        IpAddr::V6(v6) => match v6.segments() {
            // NAT64 and 6to4 carry an IPv4 address.
            [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
                is_private(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)).into())
            }
            [0x2001, ..0x200 | 0xdb8, ..] | [0x3fff, ..0x1000, ..] => true,
            [first, ..] => !(0x2000..0x4000).contains(&first),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_public_internet_is_not_private() {
        let private = "0.0.0.0 10.1.2.3 100.64.0.1 127.8.0.1 169.254.0.7 172.31.0.1 192.168.1.1 198.19.0.1 \
                       224.0.0.1 255.255.255.255 :: ::1 ::ffff:10.0.0.1 ::10.0.0.1 fd00::1 fe80::1 ff02::1 \
                       64:ff9b::a00:1 2002:7f00:1:: 2001::1";
        let public = "100.128.0.1 172.32.0.1 223.1.1.1 ::ffff:11.0.0.1 64:ff9b::b00:1 2a00::1 2001:200::1";
        for (addresses, expected) in [(private, true), (public, false)] {
            for address in addresses.split_whitespace() {
                assert_eq!(is_private(address.parse().unwrap()), expected, "{address}");
            }
        }
    }

    #[test]
    fn a_host_has_no_scheme_path_or_odd_port() {
        let is_host = |text: &str| text.parse::<AllowedHost>().is_ok();
        assert!(["wiki", "wiki:8080", "::1", "[::1]:80"].into_iter().all(is_host));
        assert!(!["", "http://wiki", "wiki/a", "wiki:x", "me@wiki:80"].into_iter().any(is_host));
    }
}
