//! The large right eye, cut open.

use glam::{Affine3A, Vec2, Vec3, Vec4, vec3};
use smallvec::SmallVec;
use strum::VariantArray;

use super::coats::{PartMesh, SEGMENTS};
use super::cutaway_names;
use super::labels::Labels;
use super::painter::Painter;
use super::rays::{self, Source};
use super::retinal_image;
use crate::anatomy::eye::interior::{Interior, LENS_EQUATOR, lens_profile};
use crate::anatomy::eye::part::Part;
use crate::exhibit::arrangement::LargeEye;
use crate::exhibit::large_eye::CUT_HANDLE_MM;
use crate::exhibit::pointer::Thing;
use crate::exhibit::readouts::Response;
use crate::exhibit::state::Exhibit;
use crate::maths::smoothstep;
use crate::rig::optics::Optics;
use crate::rig::{Condition, Side};
use crate::scene::colour::rgb;
use crate::scene::material::{Glass, LensCap, Ribbon, Solid};
use crate::scene::mesh::{Mesh, transform_vertices};
use crate::scene::{Bounds, Draw, Material};
use crate::ui::theme::ACCENT;

/// A wedge's bounds are found before it is turned, and a ribbon's before it is widened.
const SPARE_MM: f32 = 0.6;
/// Where a pixel is larger than this, the coarse globe's outline is within a third of one.
const FINE_CUTAWAY_MM: f32 = 0.3;
const MOIST: Solid = Solid::dielectric(0.5, 0.8).glowing(0.1);
const CLEAR: Material = Material::Glass(Glass { rim_opacity: 0.35, reflection: 0.6, roughness: 0.03 });

pub fn draw(painter: &mut Painter, source: Source) -> Labels {
    let exhibit = painter.exhibit;
    let viewing = &exhibit.settings.viewing;
    let is_fine = painter.is_fine()
        && exhibit.arrangement.large_eye != LargeEye::Inset
        && painter.resolves(exhibit.room_from_eye(), FINE_CUTAWAY_MM);
    let interior = Interior { segments: SEGMENTS[usize::from(is_fine)], ..exhibit.interior() };
    painter.assets.coats.update(&interior);
    let mut solids = SmallVec::<[_; 16]>::new();
    for &part in Part::VARIANTS {
        let misleads = part == Part::OpticNerve && (source != Source::Unseen || !shows_nerve(exhibit));
        if part.is_solid() && !is_peeled(part, exhibit) && !misleads {
            solids.push((part, painter.assets.coats.part(&interior, part, painter.scene)));
        }
    }

    let ligaments = painter.assets.coats.part(&interior, Part::Ligaments, painter.scene);
    painter.scene.add(clipped(Material::Ribbon(Ribbon::LINE), &ligaments, exhibit));
    for (part, mesh) in &solids {
        surface(painter, *part, mesh);
    }
    if viewing.section {
        for (part, mesh) in &solids {
            cut_face(painter, *part, mesh, &interior);
        }
        relaxed_lens(painter, &interior, Material::Ribbon(Ribbon::LINE), rgb(0x2a5c9c));
        changing_lens(painter, &interior);
    }
    if viewing.rays && !exhibit.settings.asked.covered.right {
        rays::draw(painter, &interior, source);
    }
    if let Source::Drawn { distance_mm } = source {
        rays::draw_object(painter, distance_mm);
    }
    if exhibit.large_eye_growth < 1.0 {
        Labels::new()
    } else {
        cutaway_names::labels(exhibit, &interior, painter.viewer)
    }
}

/// The retina alone and whole, with the object's picture on it, for a camera inside the eye.
pub fn draw_retina(painter: &mut Painter) {
    let exhibit = painter.exhibit;
    let interior = Interior { segments: SEGMENTS[usize::from(painter.is_fine())], ..exhibit.interior() };
    painter.assets.coats.update(&interior);
    let mesh = painter.assets.coats.part(&interior, Part::Retina, painter.scene);
    let fundus = Solid::dielectric(0.9, 0.8).textured(&painter.assets.textures.fundus);
    painter.scene.add(whole(fundus, &mesh, exhibit).coloured(rgb(0xb8a8a8)).one_sided());
    if exhibit.settings.object_shown && !exhibit.settings.asked.covered.right {
        retinal_image::draw(painter, &interior, Source::Unseen, false);
    }
}

/// From the side the nerve is behind the picture, which would seem to fall on the blind spot. So with the rays it shows
/// only where the eye is there to be taken apart.
pub fn shows_nerve(exhibit: &Exhibit) -> bool {
    exhibit.arrangement.cut_handle || !exhibit.settings.viewing.rays
}

pub fn is_peeled(part: Part, exhibit: &Exhibit) -> bool {
    exhibit.settings.viewing.peel as u8 >= part.peeled_at()
}

fn cataract(exhibit: &Exhibit) -> f32 {
    exhibit.settings.subject.conditions.right.degree(Condition::Cataract) as f32
}

fn colour(part: Part, exhibit: &Exhibit) -> Vec4 {
    let mut colour = part.colour();
    if part == Part::Lens {
        colour = colour.lerp(rgb(0xcdb478), cataract(exhibit));
    }
    if exhibit.pointers.iter().flatten().any(|pointer| pointer.part == Some(part)) {
        colour = colour.lerp(Vec4::ONE.with_w(colour.w.max(0.15)), 0.25);
    }
    colour
}

fn whole(material: Material, mesh: &PartMesh, exhibit: &Exhibit) -> Draw {
    let draw = Draw::new(material, mesh.geometry.clone(), exhibit.room_from_eye());
    draw.repeated_round_z(mesh.copies).within(mesh.bounds.grown(SPARE_MM))
}

/// What the usual cut takes away is not drawn at all.
fn clipped(material: Material, mesh: &PartMesh, exhibit: &Exhibit) -> Draw {
    let draw = whole(material, mesh, exhibit).clipped(exhibit.cut_plane());
    match &mesh.half {
        _ if !draw.clip.abs_diff_eq(Vec4::X, 1e-5) => draw,
        Some(half) => Draw { geometry: half.into(), ..draw },
        None => draw.half_round_z(),
    }
}

fn surface(painter: &mut Painter, part: Part, mesh: &PartMesh) {
    let exhibit = painter.exhibit;
    let textures = &painter.assets.textures;
    let opaque = |material| clipped(material, mesh, exhibit).one_sided();
    let clear = |opacity| clipped(CLEAR, mesh, exhibit).coloured(colour(part, exhibit).with_w(opacity));
    painter.scene.add(match part {
        Part::Sclera => opaque(Solid::dielectric(0.4, 0.6).textured(&textures.sclera)),
        Part::Retina => opaque(Solid::dielectric(0.8, 0.8).textured(&textures.fundus)),
        Part::Choroid if !is_peeled(Part::Sclera, exhibit) => return,
        Part::Choroid | Part::OpticNerve | Part::CiliaryProcesses => {
            opaque(MOIST.into()).coloured(colour(part, exhibit))
        }
        Part::CiliaryMuscle => opaque(MOIST.into()).coloured(rgb(0x8e3038)),
        Part::Iris => opaque(Material::Iris { iris: textures.iris(exhibit.iris()) }),
        Part::Cornea => clear(0.03),
        Part::Lens => clear(0.16 + 0.6 * cataract(exhibit)),
        // The rest show only where they are cut.
        _ => return,
    });
}

fn cut_face(painter: &mut Painter, part: Part, mesh: &PartMesh, interior: &Interior) {
    let exhibit = painter.exhibit;
    let cap = if part == Part::Lens { Material::LensCap(lens_cap(exhibit, interior)) } else { Material::Cap };
    let rectangle =
        painter.scene.dynamic(|cut| add_cut_rectangle(cut, exhibit.settings.viewing.eye_from_cut(), mesh.bounds));
    painter.scene.add(clipped(Material::CapMask, mesh, exhibit));
    painter.scene.add(Draw::new(cap, rectangle, exhibit.room_from_eye()).coloured(colour(part, exhibit)));
}

/// The nucleus yellows with age, and a cataract browns and clouds it (both set by eye).
fn lens_cap(exhibit: &Exhibit, Interior { lens, .. }: &Interior) -> LensCap {
    let aged = smoothstep(25.0, 90.0, exhibit.settings.subject.age_years as f32);
    let healthy = rgb(0xb8dce8).lerp(rgb(0xf0dc9c), aged).with_w(0.95);
    let equator = lens[LENS_EQUATOR];
    LensCap {
        nucleus: healthy.lerp(rgb(0xb88c48), cataract(exhibit)).into(),
        equator_z: equator.y,
        radius: equator.x,
        front: lens[lens.len() - 1].y - equator.y,
        back: equator.y - lens[0].y,
    }
}

/// A rectangle of the cut's plane that is just large enough for a part, since every pixel of it costs.
fn add_cut_rectangle(mesh: &mut Mesh, eye_from_cut: Affine3A, bounds: Bounds) {
    let on_cut = bounds.grown(SPARE_MM).transformed(eye_from_cut.inverse());
    let eye_from_rectangle = eye_from_cut * Affine3A::from_translation(on_cut.middle().with_z(0.0));
    transform_vertices(mesh.add_rectangle(on_cut.half_size().truncate()), eye_from_rectangle);
}

/// The lens changes by only half a millimetre, so its relaxed shape is dashed in for comparison.
pub fn relaxed_lens(painter: &mut Painter, interior: &Interior, material: Material, colour: Vec4) {
    let opacity = smoothstep(0.6, 2.0, interior.shape_d);
    if opacity == 0.0 {
        return;
    }
    let settings = &painter.exhibit.settings;
    let profile = lens_profile(&Optics::live(&settings.subject, Side::Right, 0.0, 0.0, 4.0), 0.0);
    let outline = section_outline(&profile);
    let dashes = painter.scene.dynamic(|mesh| {
        for dash in outline.as_chunks::<2>().0 {
            mesh.add_ribbon(dash, |_| (0.06, colour.with_w(opacity)));
        }
    });
    painter.scene.add(Draw::new(material, dashes, painter.exhibit.room_from_eye()));
}

/// While the lens changes, it is outlined in its response's colour.
fn changing_lens(painter: &mut Painter, interior: &Interior) {
    let Some(change) = Response::Lens.change(painter.exhibit) else { return };
    let colour = Response::Lens.tone().colour().with_w(change.strength);
    let outline = section_outline(&interior.lens);
    painter.add_lines(painter.exhibit.room_from_eye(), |mesh| mesh.add_ribbon(&outline, |_| (0.1, colour)));
}

/// Round a lens's profile, just before the usual cut.
fn section_outline(profile: &[Vec2]) -> SmallVec<[Vec3; 70]> {
    let upper = profile.iter().map(|point| vec3(-0.03, point.x, point.y));
    let lower = profile.iter().rev().map(|point| vec3(-0.03, -point.x, point.y));
    upper.chain(lower).collect()
}

pub fn draw_handle(painter: &mut Painter) {
    let exhibit = painter.exhibit;
    let Some(knob) = exhibit.cut_handle_in_room() else { return };
    let (opacity, radius_m) = if exhibit.is_pointed_at(Thing::CutHandle) { (0.9, 0.04) } else { (0.3, 0.032) };
    let on_ring = |step| (Vec2::from_angle(step as f32 * 5f32.to_radians()) * CUT_HANDLE_MM.length()).extend(0.0);
    let ring: [Vec3; 73] = std::array::from_fn(on_ring);
    painter.add_lines(exhibit.room_from_cut(), |mesh| mesh.add_ribbon(&ring, |_| (0.05, rgb(ACCENT).with_w(opacity))));
    let room_from_knob = Affine3A::from_translation(knob) * Affine3A::from_scale(Vec3::splat(radius_m));
    let finish = Solid::dielectric(0.4, 0.3).glowing(0.25);
    painter.scene.add(Draw::new(finish, &painter.assets.ball, room_from_knob).coloured(rgb(ACCENT)));
}
