//! The ways onward from the introduction: a picture for each, and in a room an object.

use std::sync::LazyLock;

use glam::{Affine3A, Vec2, Vec3};

use super::context::Context;
use crate::app::action::Action;
use crate::exhibit::draw::Painter;
use crate::exhibit::draw::panels::illustration;
use crate::exhibit::panels::{Control, Figure, Panel};
use crate::formats::hashed::Hashed;
use crate::formats::picture::Picture;
use crate::input::Pose;
use crate::scene::Scene;
use crate::stations::StationId;
use crate::ui::{Kind, row};

/// Where a site offers few ways, their pictures are wide and leave no room for an object.
const LEAST_EMBLEM_CM: f32 = 5.0;

macro_rules! picture {
    ($id:literal) => {
        include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/onward/", $id, ".jpg"))
    };
}

struct WayOnward {
    station: StationId,
    /// The name of a lesson there that suits a newcomer better than the station's own controls.
    lesson: Option<&'static str>,
    picture: Hashed<Picture>,
}

static WAYS_ONWARD: LazyLock<[WayOnward; 6]> = LazyLock::new(|| {
    let way = |station, lesson, bytes: &[u8]| WayOnward {
        station,
        lesson,
        picture: Hashed::new(bytes.to_vec()).expect("the built-in pictures are sound"),
    };
    [
        way(StationId::WalkIn, None, picture!("walk-in")),
        way(StationId::Inside, None, picture!("inside")),
        way(StationId::Sight, Some("3-glasses"), picture!("sight")),
        way(StationId::Muscles, Some("5-six-muscles"), picture!("muscles")),
        way(StationId::Quiz, Some("6-a-patient"), picture!("quiz")),
        way(StationId::Pub, None, picture!("pub")),
    ]
});

pub fn preload(scene: &mut Scene) {
    scene.preloaded_textures.extend(WAYS_ONWARD.iter().map(|way| way.picture.texture.clone()));
}

/// A picture for each of those that the site offers. The cutaway has one only where nobody can step inside.
pub fn page(context: &Context) -> Control<Action> {
    let offers = |station: StationId| station.is_offered(context.site, context.is_kiosk);
    let is_replaced = |station| station == StationId::Inside && offers(StationId::WalkIn);
    let offered = WAYS_ONWARD.iter().filter(|way| offers(way.station) && !is_replaced(way.station));
    let in_room = if context.exhibit.placement.is_on_walls() { 4.0 } else { 5.0 };
    let lines = context.screen_width.map_or(in_room, |width| (width / 45.0).clamp(3.0, 5.0));
    let language = &context.exhibit.language;
    let tile = |way: &WayOnward| {
        let lessons = &context.site.lessons;
        let (name, action) = match lessons.iter().position(|lesson| Some(lesson.name.as_str()) == way.lesson) {
            Some(index) => (lessons[index].title.in_language(language), Action::StartLesson(index)),
            None => (language.name("station", way.station.spec().id), Action::GoTo(way.station)),
        };
        Control::new(
            Kind::Figure { figure: Figure::Illustrated(way.picture.clone()), aspect: None },
            name,
            Some(action),
        )
    };
    row(offered.map(tile)).lines(lines)
}

/// Each floats in the room above its picture, and sways a little, so that it asks to be reached for.
pub fn draw_emblems(console: &Panel<Action>, painter: &mut Painter) {
    let exhibit = painter.exhibit;
    for widget in &console.layout.widgets {
        let Kind::Figure { figure: Figure::Illustrated(picture), .. } = &widget.kind else { continue };
        let Some(way) = WAYS_ONWARD.iter().find(|way| way.picture == *picture) else { continue };
        let spare = illustration(widget.rect).corner.y - widget.rect.corner.y;
        if spare < LEAST_EMBLEM_CM {
            continue;
        }
        let middle = widget.rect.at(0.5, 0.0) + Vec2::Y * 0.6 * spare;
        let place = console.room_from_panel.transform_point3(middle.extend(-0.35 * spare));
        let size_m = spare * console.room_from_panel.x_axis.length();
        let sway = if exhibit.reduced_motion { 0.0 } else { 0.3 * (0.8 * exhibit.state.time_s).sin() as f32 };
        let room_from_emblem = Pose::looking(place, place - exhibit.placement.eyes).affine()
            * Affine3A::from_rotation_y(sway)
            * Affine3A::from_scale(Vec3::splat(size_m));
        way.station.draw_emblem(painter, room_from_emblem);
    }
}
