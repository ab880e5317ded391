//! SGCT's older XML, recast as the JSON that replaced it.

use serde_json::{Map, Value};

use super::Element;

/// Elements that JSON keeps in a list, and that list's name.
const LISTS: [(&str, &str); 9] = [
    ("node", "nodes"),
    ("window", "windows"),
    ("viewport", "viewports"),
    ("user", "users"),
    ("tracker", "trackers"),
    ("device", "devices"),
    ("sensor", "sensors"),
    ("buttons", "buttons"),
    ("axes", "axes"),
];

pub fn as_json(element: Element) -> Value {
    let scalar = |text: &str| match text.trim().parse::<f64>().ok().and_then(serde_json::Number::from_f64) {
        Some(number) => Value::Number(number),
        None => text.parse().map_or(text.into(), Value::Bool),
    };
    let field = |field: roxmltree::Attribute| match field.name().to_lowercase() {
        key if key.ends_with("name") || key.ends_with("address") => (key, field.value().into()),
        key => (key, scalar(field.value())),
    };
    let mut fields: Map<String, Value> = element.attributes().map(field).collect();
    let mut corners = ["lowerleft", "upperleft", "upperright"].into_iter();
    let is_plane = ["projectionplane", "viewplane"].contains(&element.tag_name().name().to_lowercase().as_str());
    for child in element.children().filter(Element::is_element) {
        let (name, mut value) = (child.tag_name().name().to_lowercase(), as_json(child));
        if let Some((_, list)) = LISTS.iter().find(|(one, _)| *one == name) {
            if let Value::Array(items) = fields.entry(*list).or_insert(Value::Array(Vec::new())) {
                items.push(value);
            }
        } else if name == "stereo" {
            fields.insert(name, value["type"].take());
        } else if name.contains("projection") || name == "viewplane" {
            value["type"] = if name == "viewplane" { "ProjectionPlane" } else { child.tag_name().name() }.into();
            fields.insert("projection".into(), value);
        } else {
            fields.insert(corners.next().filter(|_| is_plane).map_or(name, Into::into), value);
        }
    }
    Value::Object(fields)
}
