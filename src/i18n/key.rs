//! The published keys.

/// The key of one text about one named thing: `("action", "get_wallet", "description")` is
/// `mcpAdminContracts.action.getWallet.description`.
pub(crate) fn of(kind: &str, name: &str, text: &str) -> String {
    let mut words = name.split(|c: char| !c.is_ascii_alphanumeric());
    let mut camel = words.next().unwrap_or_default().to_owned();
    for (initial, rest) in words.filter_map(|word| word.split_at_checked(1)) {
        camel += &initial.to_ascii_uppercase();
        camel += rest;
    }
    format!("mcpAdminContracts.{kind}.{camel}.{text}")
}

pub(super) fn from_id(id: &str) -> String {
    id.replace('-', ".")
}
