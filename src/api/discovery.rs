//! A contract's discovery document: what may be called, without the fields.

use serde_json::{Value, json};

use super::{
    Api, Binding, Definition, Route,
    prebuilt::{Prebuilt, array, object, to_json},
};

impl Api {
    /// The discovery document: the contract's `name`, `version`, `locale` and `description`, and
    /// its listed `operations` and `resourceTemplates`.
    pub fn discovery(&self) -> Value {
        let mut document = Value::from_iter(self.heading());
        for (key, summaries) in self.summaries() {
            document[key] = summaries.iter().map(|it| it.value.clone()).collect();
        }
        document.sort_all_objects();
        document
    }

    /// The discovery document as JSON text, joined from entries that are already serialised. This
    /// is the fast way to serve it.
    pub fn discovery_json(&self) -> String {
        let heading = self.heading().map(|(key, text)| (key, to_json(&text)));
        let joined = |all: Vec<&Prebuilt<Value>>| array(all.iter().map(|it| &*it.json));
        let lists = self.summaries().map(|(key, all)| (key, joined(all)));
        object(
            heading
                .iter()
                .chain(&lists)
                .map(|(key, json)| (*key, &**json)),
        )
    }

    fn heading(&self) -> [(&'static str, String); 4] {
        [
            ("name", self.spec().name.to_owned()),
            ("version", self.spec().version.to_owned()),
            ("locale", self.catalogue().locale().to_string()),
            (
                "description",
                self.description().unwrap_or_default().to_owned(),
            ),
        ]
    }

    fn summaries(&self) -> [(&'static str, Vec<&Prebuilt<Value>>); 2] {
        [("operations", false), ("resourceTemplates", true)].map(|(key, of_resources)| {
            let entries = self
                .entries()
                .filter(|(it, _)| it.is_resource() == of_resources);
            (key, entries.map(|(_, entry)| &entry.summary).collect())
        })
    }
}

pub(super) fn summary(of: &Definition, title: &str, description: &str, key: &str) -> Value {
    let mut summary = json!({
        "name": of.name,
        "title": title,
        "description": description,
        "descriptionKey": key,
        "group": of.group,
        "availability": of.availability,
        "access": access(of),
    });
    if let Binding::Resource {
        uri_template,
        mime_type,
    } = of.binding
    {
        summary["uriTemplate"] = uri_template.into();
        summary["mimeType"] = mime_type.into();
    } else {
        summary["annotations"] = json!(of.annotations);
    }
    if let Some(route) = of.rest_route() {
        summary["execution"] = execution(route);
    }
    summary.sort_all_objects();
    summary
}

pub(super) fn access(of: &Definition) -> Value {
    json!({
        "oauthScopes": of.access.oauth_scopes,
        "capabilities": of.access.capabilities,
        "rolloutFlags": of.access.rollout_flags,
        "mode": of.access.mode,
    })
}

pub(super) fn execution(route: Route) -> Value {
    let mut execution = json!({ "method": route.method, "path": route.path });
    if route.path_parameters().next().is_some() {
        execution["pathParameters"] = route.path_parameters().collect();
    }
    execution
}
