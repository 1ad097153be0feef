//! What definitions must not say, alone or together.

use std::collections::{HashMap, HashSet};

use super::{Binding, Definition, Fault, Fulfilment, Route, Spec};
use crate::descriptor::{Kinds, Mode, Shape, placeholders};

pub(super) fn all(spec: &Spec, definitions: &[Definition]) -> Vec<Fault> {
    let mut faults = Vec::new();
    if !spec.name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        let problem = "its name must begin with a letter, as the ids of its messages do";
        faults.push(Fault::declaration(spec.name, problem));
    }
    let (mut names, mut places) = (HashSet::new(), Places::default());
    for definition in definitions {
        let is_taken = !names.insert(definition.name);
        let problems = [
            is_taken.then(|| "its name is taken".to_owned()),
            places.claim(definition),
            contradiction(definition),
        ];
        let fault = |problem| Fault::declaration(definition.name, problem);
        faults.extend(problems.into_iter().flatten().map(fault));
    }
    faults
}

/// Who has each path or URI, by its text without the placeholders' names.
#[derive(Default)]
struct Places<'a>(HashMap<String, Vec<(&'static str, &'a Definition)>>);

impl<'a> Places<'a> {
    fn claim(&mut self, new: &'a Definition) -> Option<String> {
        let template = match new.binding {
            Binding::Route(route) => route.path,
            Binding::Resource { uri_template, .. } => uri_template,
            Binding::Mcp => return None,
        };
        let unnamed = placeholders(template).fold(template.to_owned(), |text, name| {
            text.replace(&format!("{{{name}}}"), "{}")
        });
        let owners = self.0.entry(unnamed).or_default();
        let method = |of: &Definition| of.rest_route().map(|route| route.method);
        let problem = owners.iter().find_map(|(theirs, owner)| {
            if method(owner) == method(new) && !(owner.shares_route && new.shares_route) {
                Some(format!("{} has {theirs} already", owner.name))
            } else {
                // OpenAPI and routers take one spelling of a path.
                (*theirs != template).then(|| format!("{} spells its path {theirs}", owner.name))
            }
        });
        owners.push((template, new));
        problem
    }
}

fn contradiction(definition: &Definition) -> Option<String> {
    let input = Shape::of(&definition.lean_input);
    if input.kinds() != Kinds::OBJECT {
        return Some(
            "its input must always be an object: a struct with braces, a map, or a tagged enum"
                .to_owned(),
        );
    }
    // The host finds a route's parameters in its own way.
    let is_translated = matches!(definition.fulfilment, Fulfilment::Host);
    match definition.binding {
        Binding::Mcp => None,
        Binding::Route(route) => unbound_placeholder(route, &input)
            .or_else(|| stray_binding(route))
            .or_else(|| foreign_placeholder(route))
            .or_else(|| uncarried(route, &input).filter(|_| !is_translated)),
        Binding::Resource { .. } if definition.access.mode != Mode::ReadOnly => {
            Some("clients read a resource unasked, so its access must be read-only".to_owned())
        }
        Binding::Resource { uri_template, .. } => {
            let route = Route::get(uri_template);
            let is_in_uri = |name: &str| placeholders(uri_template).any(|it| it == name);
            let mut fields = input.properties().into_iter();
            let unfilled = fields.find(|(name, _)| input.requires(name) && !is_in_uri(name));
            (url::Url::parse(&uri_template.replace(['{', '}'], "")).err())
                .map(|why| format!("{uri_template:?} is no URI template: {why}"))
                .or_else(|| unbound_placeholder(route, &input))
                .or_else(|| uncarried(route, &input))
                .or_else(|| unfilled.map(|(name, _)| format!("its URI has no {{{name}}}")))
        }
    }
}

pub(crate) fn unbound_placeholder(route: Route, input: &Shape<'_>) -> Option<String> {
    route.path_parameters().find_map(|(placeholder, name)| {
        let segment = format!("{{{placeholder}}}");
        if !route.path.split('/').any(|one| one == segment) {
            return Some(format!("{segment} is not a whole segment of its path"));
        }
        input.property(name).is_none().then(|| {
            let fields = Vec::from_iter(input.properties().into_iter().map(|(it, _)| it));
            format!("no input fills {segment}; its inputs are {fields:?}")
        })
    })
}

fn foreign_placeholder(route: Route) -> Option<String> {
    let name = route.path.split('/').find_map(|it| it.strip_prefix(':'))?;
    Some(format!("a placeholder is written {{{name}}}, not :{name}"))
}

fn stray_binding(route: Route) -> Option<String> {
    let is_in_path = |name| placeholders(route.path).any(|it| it == name);
    let (stray, _) = route.bindings.iter().find(|(name, _)| !is_in_path(*name))?;
    Some(format!("it binds {{{stray}}}, which its path lacks"))
}

fn uncarried(route: Route, input: &Shape<'_>) -> Option<String> {
    let mut seen = HashSet::new();
    route.path_parameters().find_map(|(placeholder, name)| {
        let kinds = input.property(name)?.kinds();
        let problem = if !seen.insert(placeholder) {
            "stands in its path twice"
        } else if !input.requires(name) || kinds.meets(Kinds::NULL) {
            "stands in its path, so it cannot be optional or null"
        } else if !kinds.is_scalar() {
            "stands in its path, so it must be text, a number or a boolean"
        } else {
            return None;
        };
        Some(format!("`{name}` {problem}"))
    })
}
