//! Gathers a contract from the JSON values that hold it.

use std::borrow::Cow;

use serde_json::Value;

use super::{
    Contract, Kind, Listed, Role,
    lazy::{Json, Members, check_depth},
    mistakes, spelling,
};
use crate::{Error, text};

const METHOD_NOT_FOUND: i32 = -32601;

/// One JSON value of a contract, by its shape.
enum Page<'a> {
    Document(Kind, Members<'a>),
    Tool,
    /// The reply to `initialize` or `server/discover`.
    Opening(Members<'a>),
    /// A message of a recorded session that holds nothing of the contract.
    Aside,
    Unknown,
}

impl<'a> Page<'a> {
    fn of(members: Option<Members<'a>>) -> Self {
        let Some(mut members) = members else {
            return Self::Unknown;
        };
        if let Some(templates) = members.remove("resource_templates") {
            members
                .entry("resourceTemplates".into())
                .or_insert(templates);
        }
        let is = |key, test: fn(Json<'a>) -> bool| members.get(key).copied().is_some_and(test);
        let is_unoffered =
            |error: Json<'_>| error.value().is_ok_and(|it| it["code"] == METHOD_NOT_FOUND);
        let mut lists = Kind::ToolList.sections().iter();
        match () {
            () if is_tool(&members) => Self::Tool,
            () if is("actions", Json::is_object) => Self::Document(Kind::AdminSchema, members),
            () if is("capabilities", Json::is_array) => {
                Self::Document(Kind::PulseManifest, members)
            }
            () if is("operations", Json::is_array)
                && is("resourceTemplates", Json::is_array)
                && !members.contains_key("tools") =>
            {
                Self::Document(Kind::Discovery, members)
            }
            () if lists.any(|(key, _)| is(key, Json::is_array)) => {
                Self::Document(Kind::ToolList, members)
            }
            () if is("capabilities", Json::is_object) => Self::Opening(members),
            () if members.contains_key("jsonrpc")
                && (members.contains_key("method") || is("error", is_unoffered)) =>
            {
                Self::Aside
            }
            () => Self::Unknown,
        }
    }
}

fn is_tool(members: &Members<'_>) -> bool {
    members.contains_key("inputSchema") || members.contains_key("input_schema")
}

/// A value, and its members if it is an object.
type Opened<'a> = (Json<'a>, Option<Members<'a>>);

/// The result within a JSON-RPC reply, or else the value itself.
fn open(json: Json<'_>) -> Opened<'_> {
    let members = json.members();
    match members
        .as_ref()
        .filter(|it| !is_tool(it))
        .and_then(|it| it.get("result"))
    {
        Some(result) => (*result, result.members()),
        None => (json, members),
    }
}

fn refusal(json: Json<'_>) -> Error {
    match open(json).0.value() {
        Ok(value) => Error::NotAContract(mistakes::describe(&value)),
        Err(error) => Error::not_json(error),
    }
}

impl<'a> Contract<'a> {
    pub(super) fn of_pages(values: &[Json<'a>]) -> Result<Self, Error> {
        // A lone value may be the whole file, so it is opened only once.
        let (lone, pages) = match values {
            [only] => match open(*only) {
                (list, None) if list.is_array() => (None, list.items().unwrap_or_default()),
                opened => (Some(opened), Vec::new()),
            },
            _ => (None, values.to_vec()),
        };
        let mut contract = Self::empty(Kind::ToolList);
        let mut is_contract = lone.is_none() && pages.is_empty();
        let mut unknown = Vec::new();
        let mut has_bare_tools = false;
        for (index, (json, members)) in lone
            .into_iter()
            .chain(pages.iter().copied().map(open))
            .enumerate()
        {
            match Page::of(members) {
                Page::Document(kind, _) if kind != Kind::ToolList && pages.len() > 1 => {
                    let problem = format!("is {kind}, which cannot be joined with another value");
                    return Err(Error::malformed(format!("value {}", index + 1), problem));
                }
                Page::Document(kind, members) => {
                    (contract.kind, is_contract) = (kind, true);
                    contract.add_document(members)?;
                }
                Page::Tool => {
                    (has_bare_tools, is_contract) = (true, true);
                    contract.add(Role::Tool, None, json, &|| format!("`tools[{index}]`"))?;
                }
                Page::Opening(members) => contract.add_document(members)?,
                Page::Aside => {}
                Page::Unknown => unknown.push((index, json)),
            }
        }
        if !is_contract {
            return Err(refusal(values[0]));
        }
        for (index, json) in unknown {
            if !has_bare_tools {
                return Err(refusal(json));
            }
            // Among tools, it is one that lacks its `inputSchema`.
            contract.add(Role::Tool, None, json, &|| format!("`tools[{index}]`"))?;
        }
        if contract.kind == Kind::ToolList {
            spelling::restore(&mut contract.document);
        }
        Ok(contract)
    }

    fn add_document(&mut self, mut members: Members<'a>) -> Result<(), Error> {
        let cursor = members.get("nextCursor").or(members.get("next_cursor"));
        let cursor = cursor.and_then(|cursor| cursor.value().ok());
        let goes_on = cursor.is_some_and(|it| it.as_str().is_some_and(|it| !it.is_empty()));
        for &(section, role) in self.kind.sections() {
            let Some(json) = members.remove(section) else {
                continue;
            };
            self.add_section(section, role, json)?;
            self.unfinished.remove(section);
            self.unfinished.extend(goes_on.then_some(section));
        }
        for (key, json) in members {
            let value = checked(json.value(), &|| text::quote(&key))?.into_owned();
            self.document[key] = value;
        }
        Ok(())
    }

    fn add_section(&mut self, section: &str, role: Role, json: Json<'a>) -> Result<(), Error> {
        if let Some(items) = json.items() {
            return self.add_listed(section, role, items.into_iter());
        }
        let Some(members) = json.members() else {
            let is_null = json.value().is_ok_and(|value| value.is_null());
            return is_null
                .then_some(())
                .ok_or(Error::malformed(text::quote(section), "is not a list"));
        };
        members.iter().try_for_each(|(key, json)| {
            self.add(role, Some(key), *json, &|| {
                text::quote(&text::join(section, key))
            })
        })
    }

    pub(super) fn add_listed(
        &mut self,
        section: &str,
        role: Role,
        items: impl Iterator<Item = Json<'a>>,
    ) -> Result<(), Error> {
        let mut items = items.enumerate();
        items.try_for_each(|(index, json)| {
            self.add(role, None, json, &|| format!("`{section}[{index}]`"))
        })
    }

    fn add(
        &mut self,
        role: Role,
        key: Option<&str>,
        json: Json<'a>,
        place: Place<'_>,
    ) -> Result<(), Error> {
        let value = checked(json.outline(), place)?;
        let Some(name) = key.or(value["name"].as_str()).filter(|_| value.is_object()) else {
            let problem = key.map_or("is not an object with a `name`", |_| "is not an object");
            return Err(Error::malformed(place(), problem));
        };
        let uri = ["uri", "uriTemplate", "uri_template"]
            .iter()
            .find_map(|key| value[key].as_str());
        self.entries.push(Listed {
            role,
            name: name.into(),
            uri: uri.filter(|_| role == Role::Resource).map(Box::from),
            json,
            is_snake_case: self.kind == Kind::ToolList && spelling::is_snake_case(&value),
        });
        Ok(())
    }
}

/// Names a value, if an error needs it.
type Place<'p> = &'p dyn Fn() -> String;

fn checked<'a>(
    read: serde_json::Result<Cow<'a, Value>>,
    place: Place<'_>,
) -> Result<Cow<'a, Value>, Error> {
    let value =
        read.map_err(|error| Error::malformed(place(), format!("cannot be read: {error} of it")))?;
    check_depth(&value)?;
    Ok(value)
}
