//! The URIs under which Pulse's resources are MCP resources.

use percent_encoding::{AsciiSet, percent_decode_str, utf8_percent_encode};

use crate::tool::RESERVED;

/// The URI of any resource, as an RFC 6570 template.
pub const RESOURCE_URI_TEMPLATE: &str = "pulse://resource/{resourceId}";

const ESCAPED: &AsciiSet = &RESERVED
    .remove(b'$')
    .remove(b'&')
    .remove(b'+')
    .remove(b'=')
    .remove(b':')
    .remove(b'@');

/// The URI of the resource `id`.
///
/// ```
/// use mcp_admin_contracts::tool::pulse::{resource_id, resource_uri};
///
/// assert_eq!(resource_uri("pve1:a/b"), "pulse://resource/pve1:a%2Fb");
/// assert_eq!(resource_id("PULSE://resource/pve1%3Aa/b").as_deref(), Some("pve1:a/b"));
/// assert_eq!(resource_id("pulse://resource/a?b"), None);
/// ```
pub fn resource_uri(id: &str) -> String {
    format!(
        "pulse://resource/{}",
        utf8_percent_encode(id.trim(), ESCAPED)
    )
}

/// The id in a resource's URI, or `None` for any other URI.
pub fn resource_id(uri: &str) -> Option<String> {
    let (scheme, rest) = uri.trim().split_once("://")?;
    let encoded = rest.strip_prefix("resource/")?;
    let id = percent_decode_str(encoded).decode_utf8().ok()?;
    let is_ours = scheme.eq_ignore_ascii_case("pulse") && !encoded.contains(['?', '#']);
    Some(id.trim().to_owned()).filter(|id| is_ours && !id.is_empty())
}
