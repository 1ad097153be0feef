//! From JSON Schema to the contract's own format for fields.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;
use serde_with_macros::skip_serializing_none;

use crate::descriptor::{
    Shape,
    schema::{referent, requires},
};

/// The type of a field that can hold several, or `null`. Nothing more is said of it.
const ANY: &str = "any";

/// The keywords that mean the same in both formats.
const CONSTRAINTS: [&str; 10] = [
    "default",
    "enum",
    "format",
    "maxItems",
    "maxLength",
    "maximum",
    "minItems",
    "minLength",
    "minimum",
    "pattern",
];

/// An object's fields, by name.
pub type Fields = BTreeMap<String, FieldShape>;

/// One field, in the contract's own format. A rule that spans fields has no place here, and
/// stands in the action's JSON Schema and description.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FieldShape {
    /// A JSON type, `discriminated-union`, or `any` for a host's own field that has several.
    #[serde(rename = "type")]
    pub kind: String,
    /// What the field means, in en-GB.
    pub description: Option<String>,
    /// Whether it must be present.
    pub required: bool,
    /// Its bounds, `enum`, `constValue`, `default`, `format`, `pattern` and
    /// `additionalProperties`, by keyword.
    #[serde(flatten)]
    pub constraints: BTreeMap<&'static str, Value>,
    /// An object's fields.
    pub properties: Option<Fields>,
    /// The name of an array's element type.
    pub item_type: Option<String>,
    /// An array's element.
    pub items: Option<Box<FieldShape>>,
    /// The field that tells a union's variants apart.
    pub discriminator: Option<String>,
    /// A union's variants.
    pub one_of: Option<Vec<FieldShape>>,
}

/// The fields of a root schema.
pub(super) fn fields_of(root: &Value) -> Fields {
    let mut reader = Reader {
        root,
        entered: Vec::new(),
    };
    let shape = reader.shape(root);
    let of_variants = shape.one_of.as_deref().map(merged_fields);
    let mut fields = of_variants.unwrap_or_default();
    fields.extend(shape.properties.unwrap_or_default());
    lift_element_enums(&mut fields);
    fields
}

struct Reader<'a> {
    root: &'a Value,
    /// The references being followed, so that a host's recursive type ends.
    entered: Vec<&'a Value>,
}

impl<'a> Reader<'a> {
    fn shape(&mut self, node: &'a Value) -> FieldShape {
        let mut shape = self.inherited(node);
        if let Some(text) = node["description"].as_str() {
            shape.description = Some(text.to_owned());
        }
        match Shape::at(self.root, node).kinds().names()[..] {
            [_] if shape.one_of.is_some() => {}
            [only] => only.clone_into(&mut shape.kind),
            _ => return shape.into_any(),
        }
        shape.add_constraints(node);
        if let Some(properties) = node["properties"].as_object() {
            let fields = shape.properties.get_or_insert_default();
            for (name, property) in properties {
                let mut field = self.shape(property);
                field.required = requires(node, name);
                fields.insert(name.clone(), field);
            }
        }
        if let (Some(element), None) = (node.get("items"), node.get("prefixItems")) {
            let items = self.shape(element);
            shape.item_type = Some(self.type_name(element, &items));
            shape.items = Some(Box::new(items));
        }
        if let Some(variants) = node["oneOf"].as_array() {
            shape.add_variants(variants.iter().map(|one| self.shape(one)).collect());
        }
        shape
    }

    /// What `node` takes over by `$ref`.
    fn inherited(&mut self, node: &'a Value) -> FieldShape {
        match referent(node, self.root) {
            Some(target) if !self.entered.contains(&&node["$ref"]) => {
                self.entered.push(&node["$ref"]);
                let shape = self.shape(target);
                self.entered.pop();
                shape
            }
            _ => FieldShape {
                required: true,
                ..FieldShape::default()
            },
        }
    }

    /// The Rust type's name, without the number that schemars adds to a second generic instance.
    fn type_name(&self, element: &Value, shape: &FieldShape) -> String {
        let name = (element["$ref"].as_str()).and_then(|path| path.strip_prefix("#/$defs/"));
        let Some(name) = name.filter(|_| shape.kind != "string" && shape.kind != ANY) else {
            return shape.kind.clone();
        };
        let first = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_instance = self.root["$defs"].get(first).is_some();
        if is_instance { first } else { name }.to_owned()
    }
}

impl FieldShape {
    fn add_constraints(&mut self, node: &Value) {
        let stated = |keyword| Some((keyword, node.get(keyword)?.clone()));
        self.constraints
            .extend(CONSTRAINTS.into_iter().filter_map(stated));
        if node["additionalProperties"] == false {
            self.constraints
                .insert("additionalProperties", false.into());
        }
        let only = node["enum"].as_array().filter(|values| values.len() == 1);
        if let Some(value) = node.get("const").or(only.map(|values| &values[0])) {
            self.constraints.insert("constValue", value.clone());
            if value.is_string() {
                self.constraints.insert("enum", vec![value.clone()].into());
            }
        }
    }

    /// Closed variants make a union; open ones make one flat object.
    fn add_variants(&mut self, mut variants: Vec<Self>) {
        let Some(tag) = tag_of(&variants) else {
            return;
        };
        let mut values = Vec::new();
        for field in (variants.iter_mut()).filter_map(|one| one.properties.as_mut()?.get_mut(&tag))
        {
            field.description = Some("Says which variant this is.".into());
            values.extend(field.constraints.get("constValue").cloned());
        }
        if variants.iter().all(Self::is_closed) {
            self.kind = "discriminated-union".into();
            self.discriminator = Some(tag);
            self.one_of = Some(variants);
            return;
        }
        let mut fields = merged_fields(&variants);
        fields.entry(tag).and_modify(|field| {
            field.constraints = BTreeMap::from([("enum", values.into())]);
        });
        self.properties.get_or_insert_default().extend(fields);
    }

    fn into_any(self) -> Self {
        Self {
            kind: ANY.into(),
            description: self.description,
            required: self.required,
            ..Self::default()
        }
    }

    /// Keeps only what is true of `other` too.
    fn widen_to(&mut self, other: &Self) {
        let parts = |it: &Self| (it.properties.clone(), it.items.clone(), it.one_of.clone());
        if self.kind != other.kind || parts(self) != parts(other) {
            let kind =
                (self.kind == other.kind && self.one_of.is_none()).then(|| other.kind.clone());
            *self = std::mem::take(self).into_any();
            self.kind = kind.unwrap_or(ANY.into());
        }
        (self.constraints).retain(|keyword, value| other.constraints.get(keyword) == Some(value));
    }

    fn is_closed(&self) -> bool {
        self.constraints.contains_key("additionalProperties")
    }

    fn field(&self, name: &str) -> Option<&Self> {
        self.properties.as_ref()?.get(name)
    }
}

/// The constant field that has no description, since serde made it up for the enum.
fn tag_of(variants: &[FieldShape]) -> Option<String> {
    let mut fields = variants.first()?.properties.iter().flatten();
    let (name, _) = fields.find(|(_, field)| {
        field.description.is_none() && field.constraints.contains_key("constValue")
    })?;
    Some(name.clone())
}

fn merged_fields(variants: &[FieldShape]) -> Fields {
    let all = variants.iter().flat_map(|one| one.properties.clone());
    let mut fields: Fields = all.flatten().collect();
    for (name, field) in &mut fields {
        let requires = |one: &FieldShape| one.field(name).is_some_and(|field| field.required);
        field.required = variants.iter().all(requires);
        for other in variants.iter().filter_map(|one| one.field(name)) {
            field.widen_to(other);
        }
    }
    fields
}

/// Outside closed records, the published contract states the elements' enum on the array.
fn lift_element_enums(fields: &mut Fields) {
    for field in fields.values_mut().filter(|field| !field.is_closed()) {
        let element = field.items.as_ref();
        if let Some(values) = element.and_then(|items| items.constraints.get("enum")) {
            field.constraints.insert("enum", values.clone());
        }
        field.properties.iter_mut().for_each(lift_element_enums);
    }
}
