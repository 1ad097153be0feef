//! The parts of a tool that a model reads.

use std::fmt::Write;

/// `get_fleet_context` and `getFleetContext` are both "Get fleet context".
pub(crate) fn title(name: &str) -> String {
    let mut title = String::new();
    for c in name.chars() {
        match c {
            _ if title.is_empty() => title.push(c.to_ascii_uppercase()),
            '_' => title.push(' '),
            'A'..='Z' => title.extend([' ', c.to_ascii_lowercase()]),
            _ => title.push(c),
        }
    }
    title
}

/// A paragraph of `prose`, then the `facts` as a list. What is empty is left out.
pub(crate) fn description(prose: &[&str], heading: &str, facts: &[(&str, String)]) -> String {
    let mut text = paragraph(prose);
    if !text.is_empty() {
        text += "\n\n";
    }
    text.extend([heading, ":"]);
    for (label, value) in facts.iter().filter(|(_, value)| !value.is_empty()) {
        let _ = write!(text, "\n- {label}: {value}");
    }
    text
}

pub(crate) fn paragraph(prose: &[&str]) -> String {
    let parts: Vec<_> = prose.iter().copied().filter(|it| !it.is_empty()).collect();
    parts.join(" ")
}
