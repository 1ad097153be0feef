//! The context document as text, in which only what concerns the caller is serialised anew.

use serde::Serialize;

use super::{
    ActionFamily, AuthenticatedUser, Contract, ExtensionRules, ModelResolution, Rollout, Surface,
    prebuilt::to_json,
};
use crate::{
    i18n::Catalogue,
    registry::{DOMAINS, surface::CONTRACT_VERSION},
};

/// Enough for the built-in operations, so that the text is not moved as it grows.
const USUAL_BYTES: usize = 4096;

/// The parts that narrowing does not change.
#[derive(Debug)]
pub(super) struct FixedContext {
    pub(super) built_in_families: Vec<EmptyFamily>,
    pub(super) rules_json: String,
    resolution_opening: String,
}

/// A family before its actions are added.
#[derive(Debug)]
pub(super) struct EmptyFamily {
    pub(super) value: ActionFamily,
    opening: String,
}

impl FixedContext {
    pub(super) fn new(catalogue: &Catalogue) -> Self {
        let families = DOMAINS.iter().map(|domain| ActionFamily::new(domain));
        Self {
            built_in_families: families.map(EmptyFamily::new).collect(),
            rules_json: to_json(&ExtensionRules::new(catalogue)),
            resolution_opening: opening(&ModelResolution::new(Vec::new(), Vec::new()), "tools"),
        }
    }
}

impl EmptyFamily {
    pub(super) fn new(value: ActionFamily) -> Self {
        let opening = opening(&value, "actions");
        Self { value, opening }
    }
}

/// The text of `value` up to the bracket that opens its list under `key`.
fn opening(value: &impl Serialize, key: &str) -> String {
    let (json, start) = (to_json(value), format!("\"{key}\":["));
    let (before, _) = json.rsplit_once(&start).expect("the type has that list");
    [before, &start].concat()
}

/// Ends an opened list in place, where `prebuilt::array` would allocate for each family.
fn push_list<'a>(text: &mut String, elements: impl IntoIterator<Item = &'a String>) {
    for (at, json) in elements.into_iter().enumerate() {
        text.extend([if at == 0 { "" } else { "," }, json]);
    }
    text.push(']');
}

impl Contract {
    /// [`Contract::context`] as JSON text. This is the fast way to serve it.
    pub fn context_json(
        &self,
        surface: &Surface,
        user: &AuthenticatedUser,
        rollout: &Rollout,
    ) -> String {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Caller<'a> {
            contract_version: &'static str,
            authenticated_user: &'a AuthenticatedUser,
            surface: &'a Surface,
            rollout: &'a Rollout,
        }
        let mut text = to_json(&Caller {
            contract_version: CONTRACT_VERSION,
            authenticated_user: user,
            surface,
            rollout,
        });
        text.pop();
        text.reserve(USUAL_BYTES);

        let fixed = &self.fixed_context;
        text.push_str(r#","actionFamilies":["#);
        for (at, (family, entries)) in self.families().into_iter().enumerate() {
            text.extend([if at == 0 { "" } else { "," }, &family.opening]);
            push_list(&mut text, entries.iter().map(|it| &it.name_json));
            text.push('}');
        }
        text.extend([r#"],"extensionRules":"#, &fixed.rules_json]);
        text.extend([r#","modelResolution":"#, &fixed.resolution_opening]);
        push_list(&mut text, self.model_tools.iter().map(|it| &it.name_json));
        text.push_str(r#","resourceTemplates":["#);
        push_list(
            &mut text,
            self.model_resources.iter().map(|it| &it.uri_json),
        );
        text + "}}"
    }
}
