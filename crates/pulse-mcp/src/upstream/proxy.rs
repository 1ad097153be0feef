//! Which proxy the environment asks for. The variables are read as Go reads them, since they were
//! set with Pulse's own adapter in mind.

use hyper_util::client::proxy::matcher::Matcher;

use super::Address;

/// The proxy for `address`, by the variables that `read` gives.
pub(super) fn choose(address: &Address, read: impl Fn(&str) -> Option<String>) -> Option<Address> {
    let either_case = |name: &str| read(name).or_else(|| read(&name.to_lowercase()));
    let own = match address.is_https() {
        true => "HTTPS_PROXY",
        false => "HTTP_PROXY",
    };
    // Go ignores ALL_PROXY, where a SOCKS proxy is usually meant for other programs.
    let general = || either_case("ALL_PROXY").filter(|it| !it.to_lowercase().starts_with("socks"));
    let proxy = Address::of_proxy(&either_case(own).or_else(general)?)?;
    let exemptions = either_case("NO_PROXY").unwrap_or_default();
    (!address.is_loopback() && !is_exempt(address, &exemptions)).then_some(proxy)
}

fn is_exempt(address: &Address, exemptions: &str) -> bool {
    let entries = || exemptions.split(',').map(str::trim);
    // The matcher knows names and networks, but no port, `*.` or brackets.
    let hosts = entries().filter_map(|entry| host_for_port(entry, address.port()?));
    let hosts = hosts.map(|host| host.trim_start_matches('*').trim_matches(['[', ']']));
    let matcher = Matcher::builder().all("http://proxy.invalid");
    let matcher = matcher.no(Vec::from_iter(hosts).join(",")).build();
    let uri = address.to_string().parse();
    entries().any(|it| it == "*") || uri.is_ok_and(|uri| matcher.intercept(&uri).is_none())
}

/// The host of an entry, unless the entry is for another port.
fn host_for_port(entry: &str, port: u16) -> Option<&str> {
    match entry.rsplit_once(':') {
        Some((host, only)) if host.ends_with(']') || !host.contains(':') => {
            (only.parse() == Ok(port)).then_some(host)
        }
        _ => Some(entry),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(url: &str, variables: &[(&str, &str)]) -> Option<String> {
        let read = |name: &str| Some(variables.iter().find(|it| it.0 == name)?.1.to_owned());
        choose(&Address::parse(url).unwrap(), read).map(|proxy| proxy.to_string())
    }

    #[test]
    fn each_scheme_has_its_variable_and_a_general_socks_proxy_is_for_others() {
        for (variable, value, expected) in [
            ("https_proxy", "me:pw@p:3128", Some("http://p:3128")),
            ("HTTPS_PROXY", "socks5://p:1080", Some("socks5h://p:1080")),
            ("HTTP_PROXY", "http://p:3128", None),
            ("ALL_PROXY", "http://p:3128", Some("http://p:3128")),
            ("ALL_PROXY", "socks5://p:1080", None),
            ("all_proxy", "socks5h://p:1080", None),
        ] {
            let proxy = chosen("https://pulse.example", &[(variable, value)]);
            assert_eq!(proxy.as_deref(), expected, "{variable}={value}");
        }
    }

    #[test]
    fn an_exemption_may_name_a_port() {
        for (url, exemptions, is_exempt) in [
            ("http://pulse.example:7655", "a, PULSE.example:7655", true),
            ("http://pulse.example:7655", "pulse.example:80", false),
            ("http://pulse.example", "pulse.example:80", true),
            ("http://pulse.example", "*.example", true),
            ("http://pulse.example", "se.example", false),
            ("http://192.0.2.1:7655", "192.0.2.1:7655", true),
            ("http://192.0.2.1:7655", "192.0.2.0/24", true),
            ("http://192.0.2.1:7655", "*", true),
            ("http://[2001:db8::1]:7655", "[2001:db8::1]:7655", true),
            ("http://[2001:db8::1]:7655", "2001:db8::1", true),
            ("http://[2001:db8::1]:7655", "[2001:db8::1]:1", false),
        ] {
            let proxy = chosen(url, &[("HTTP_PROXY", "p:1"), ("NO_PROXY", exemptions)]);
            assert_eq!(proxy.is_none(), is_exempt, "{url} by {exemptions}");
        }
    }
}
