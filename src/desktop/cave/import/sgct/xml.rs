//! SGCT's older XML, converted to the JSON that replaced it.

use serde_json::{Map, Value, json};

use crate::desktop::cave::import::Element;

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
    let mut fields: Map<String, Value> = element.attributes().map(field).collect();
    // A plane's corners are told apart only by their order.
    let mut corners = ["lowerleft", "upperleft", "upperright"].into_iter();
    let is_plane = ["projectionplane", "viewplane"].contains(&element.tag_name().name().to_lowercase().as_str());
    for child in element.children().filter(Element::is_element) {
        let name = child.tag_name().name().to_lowercase();
        let mut value = as_json(child);
        if let Some((_, list)) = LISTS.iter().find(|(one, _)| *one == name) {
            if let Value::Array(items) = fields.entry(*list).or_insert(Value::Array(Vec::new())) {
                items.push(value);
            }
        } else if name == "stereo" {
            fields.insert(name, value["type"].take());
        } else if name.contains("projection") || name == "viewplane" {
            let kind = if name == "viewplane" { "ProjectionPlane" } else { child.tag_name().name() };
            value["type"] = kind.into();
            fields.insert("projection".into(), value);
        } else if name == "fisheye" {
            // The oldest files give a window this in place of a viewport.
            value["type"] = "FisheyeProjection".into();
            fields.insert("viewports".into(), json!([{ "projection": value }]));
        } else if is_plane && let Some(corner) = corners.next() {
            fields.insert(corner.into(), value);
        } else {
            fields.insert(name, value);
        }
    }
    Value::Object(fields)
}

/// Names and addresses stay text, even where they look like numbers.
fn field(attribute: roxmltree::Attribute) -> (String, Value) {
    let key = attribute.name().to_lowercase();
    let is_text = key.ends_with("name") || key.ends_with("address");
    let value = if is_text { attribute.value().into() } else { scalar(attribute.value()) };
    (key, value)
}

fn scalar(text: &str) -> Value {
    if let Some(number) = text.trim().parse::<f64>().ok().and_then(serde_json::Number::from_f64) {
        Value::Number(number)
    } else if let Ok(flag) = text.parse::<bool>() {
        Value::Bool(flag)
    } else {
        text.into()
    }
}
