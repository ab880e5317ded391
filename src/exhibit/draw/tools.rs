use glam::Affine3A;
use strum::IntoEnumIterator;

use super::painter::Painter;
use crate::exhibit::pointer::Thing;
use crate::exhibit::tools::{Look, Tool};
use crate::scene::Scene;

pub fn draw(painter: &mut Painter, tools: &[(Tool, Affine3A)]) {
    let exhibit = painter.exhibit;
    for &(tool, room_from_tool) in tools {
        let is_at_face = tool.behaviour().at_face(&exhibit.settings).is_some_and(|(other, _)| other == tool);
        let look = Look {
            room_from_tool,
            glow: if exhibit.is_pointed_at(Thing::Tool(tool)) { 0.7 } else { 0.12 },
            is_in_use: is_at_face && exhibit.arrangement.head_and_object || exhibit.is_held(Thing::Tool(tool)),
            eyes_in_room: exhibit.eyes_in_room(),
            head_scale: exhibit.placement.head_scale(),
        };
        tool.behaviour().draw(&look, painter.scene);
    }
}

pub fn preload(scene: &mut Scene) {
    for tool in Tool::iter() {
        tool.behaviour().preload(scene);
    }
}
