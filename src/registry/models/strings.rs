//! The kinds of string in the model tools' inputs and outputs.

use serde_json::Value;

use super::compose::{Compose, among, anything, set, typed};

const VERSION: &str = "[0-9A-Za-z][0-9A-Za-z._-]{0,127}";
const SLUG: &str = "[a-z0-9]+(?:-[a-z0-9]+)*";
const SEGMENT: &str = "[0-9A-Za-z._~-]{1,128}";
const CONTROLS: &str = r"\u0000-\u001F\u007F";

fn matching(pattern: &str) -> Value {
    typed("string").with("pattern", format!("^{pattern}$"))
}

fn sized(pattern: &str, min_length: usize, max_length: usize) -> Value {
    (matching(pattern).with("minLength", min_length)).with("maxLength", max_length)
}

pub(super) fn identifier() -> Value {
    sized("[0-9A-Za-z][0-9A-Za-z._:-]{0,127}", 1, 128)
}

pub(super) fn version() -> Value {
    sized(VERSION, 1, 128)
}

pub(super) fn reason_code() -> Value {
    sized("[a-z0-9][a-z0-9._:-]{0,127}", 1, 128)
}

pub(super) fn asset_id() -> Value {
    sized(SLUG, 1, 128)
}

pub(super) fn source_asset_id() -> Value {
    sized("[0-9A-Za-z][0-9A-Za-z._-]{0,255}", 1, 256)
}

/// The id of a job or a candidate, which is also one segment of a URI: never `.` or `..`.
pub(super) fn segment() -> Value {
    sized(&format!(r"(?!\.{{1,2}}$){SEGMENT}"), 1, 128)
}

pub(super) fn confirmation_token() -> Value {
    sized("[0-9A-Za-z_-]{32,256}", 32, 256)
}

pub(super) fn sha256() -> Value {
    matching("[a-f0-9]{64}")
}

pub(super) fn timestamp() -> Value {
    matching(r"\d{4}-\d{2}-\d{2}T\d{2}:\d{2}:\d{2}\.\d{3}Z").with("maxLength", 32)
}

/// One line that is not blank and holds no web address.
pub(super) fn prose(max_length: usize) -> Value {
    let web_address = r"(?:[Hh][Tt][Tt][Pp][Ss]?://|\b[Ww][Ww][Ww]\.)";
    let line = sized(&format!(r"(?=.*\S)[^{CONTROLS}]+"), 1, max_length);
    line.with("not", anything().with("pattern", web_address))
}

pub(super) fn phrases() -> Value {
    set(prose(128), 32)
}

/// A BCP 47 tag: language, script, region, variants, extensions, private use.
pub(super) fn language_tag() -> Value {
    let parts = concat!(
        "(?:[A-Za-z]{2,3}(?:-[A-Za-z]{3}){0,3}|[A-Za-z]{5,8})",
        "(?:-[A-Za-z]{4})?",
        "(?:-(?:[A-Za-z]{2}|[0-9]{3}))?",
        "(?:-(?:[A-Za-z0-9]{5,8}|[0-9][A-Za-z0-9]{3}))*",
        "(?:-[0-9A-WY-Za-wy-z](?:-[A-Za-z0-9]{2,8})+)*",
        "(?:-x(?:-[A-Za-z0-9]{1,8})+)?",
    );
    sized(parts, 1, 64)
}

pub(super) fn https_url(max_length: usize) -> Value {
    sized(&format!(r"https://[^\s{CONTROLS}]+"), 9, max_length)
}

pub(super) fn media_type() -> Value {
    let name = "[a-z0-9][a-z0-9!#$&^_.+-]{0,126}";
    sized(&format!("{name}/{name}"), 3, 255)
}

pub(super) fn file_name() -> Value {
    let name = sized(&format!(r"(?=.*\S)[^{CONTROLS}/\\]{{1,255}}"), 1, 255);
    name.with("not", among(&[".", ".."]))
}

/// The URI of `path` under one version of a published model.
pub(super) fn catalog_uri(path: &str) -> Value {
    let asset = format!("(?=[a-z0-9-]{{1,128}}(?:/|$)){SLUG}");
    uri(&format!("catalog/{asset}/versions/{VERSION}/{path}"))
}

/// The URI of `path` under a job's candidate.
pub(super) fn candidate_uri(path: &str) -> Value {
    let id = format!(r"(?!\.{{1,2}}(?:/|$)){SEGMENT}");
    uri(&format!("resolutions/{id}/candidates/{id}/{path}"))
}

fn uri(path: &str) -> Value {
    matching(&format!("mcp://models/{path}")).with("maxLength", 512)
}
