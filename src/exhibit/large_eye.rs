//! Where the large eye and its cut are in the room, and what it shows.

use glam::{Affine3A, Quat, Vec3, Vec4, vec3};

use super::arrangement::LargeEye;
use super::placement::EYE_M;
use super::state::Exhibit;
use crate::anatomy::eye::interior::{Interior, SEGMENTS, lens_profile};
use crate::maths::smoothstep;
use crate::rig::Side;
use crate::rig::optics::Optics;

/// How many times the lens's change is enlarged, when the visitor asks for that.
pub const EXAGGERATION: f64 = 3.0;
/// In the cut's frame.
pub const CUT_HANDLE_MM: Vec3 = vec3(0.0, -13.6, 0.0);
/// Room metres for each metre of the large eye, at which its lens spans over 12°. With its muscles it is twice as long,
/// and must fit in the same place.
const CUTAWAY_SCALE: f32 = 49.0;
const IN_MUSCLES_SCALE: f32 = 24.0;
const INSET_SCALE: f32 = 20.0;
/// The cutaway faces the head, and a little towards the visitor so that its retina shows.
const CUTAWAY_TURN_DEG: f32 = 116.0;
/// How long it takes to come out of the face, and the share of that after which its cut moves in from where it is
/// whole.
const GROWTH_S: f32 = 2.6;
const OPENS_AT: f32 = 0.5;
const WHOLE_MM: f64 = 12.0;

impl Exhibit {
    /// From the large eye's millimetres, before the visitor has turned it.
    pub fn room_from_unturned_eye(&self) -> Affine3A {
        let facing_head = Quat::from_rotation_y(CUTAWAY_TURN_DEG.to_radians());
        // The shift is along the eye's own axes.
        let (scale, turn, shift_m) = match self.arrangement.large_eye {
            // Glasses need room between it and the face.
            LargeEye::Cutaway if self.arrangement.focus_range => (CUTAWAY_SCALE, facing_head, Vec3::NEG_Z * 0.22),
            LargeEye::Hidden | LargeEye::Cutaway => (CUTAWAY_SCALE, facing_head, Vec3::ZERO),
            LargeEye::Inset => (INSET_SCALE, facing_head, vec3(0.0, 0.37, 0.3)),
            // From this far above, all six muscles show.
            LargeEye::InMuscles => {
                (IN_MUSCLES_SCALE, Quat::from_rotation_y(2.0) * Quat::from_rotation_z(0.62), vec3(0.0, 0.0, 0.16))
            }
        };
        let grown = self.placement.room_from_visitor()
            * Affine3A::from_scale_rotation_translation(Vec3::splat(scale / 1000.0), turn, EYE_M + turn * shift_m);
        if self.large_eye_growth >= 1.0 {
            return grown;
        }
        let socket = Affine3A::from_translation(self.settings.eye_centre_m(Side::Right));
        let in_face = self.room_from_head() * socket * Affine3A::from_scale(Vec3::splat(0.001));
        let [from, to] = [in_face, grown].map(|pose| pose.to_scale_rotation_translation());
        let share = smoothstep(0.0, OPENS_AT, self.large_eye_growth);
        let lifted = self.placement.room_from_visitor().transform_vector3(Vec3::Z) * 1.6 * share * (1.0 - share);
        Affine3A::from_scale_rotation_translation(
            from.0.lerp(to.0, share * share),
            from.1.slerp(to.1, share),
            from.2.lerp(to.2, share) + lifted,
        )
    }

    /// It comes out of the face, grows, and then opens.
    pub fn grow_large_eye(&mut self, seconds: f32) {
        if self.large_eye_growth < 1.0 {
            self.large_eye_growth = (self.large_eye_growth + self.motion_pace() * seconds / GROWTH_S).min(1.0);
            self.settings.viewing.section_mm = WHOLE_MM * f64::from(smoothstep(1.0, OPENS_AT, self.large_eye_growth));
        }
    }

    pub fn room_from_eye(&self) -> Affine3A {
        self.room_from_unturned_eye() * Affine3A::from_quat(self.settings.viewing.eye_turn)
    }

    pub fn room_from_cut(&self) -> Affine3A {
        self.room_from_eye() * self.settings.viewing.eye_from_cut()
    }

    pub fn cut_handle_in_room(&self) -> Option<Vec3> {
        let is_shown = self.settings.viewing.section && self.arrangement.cut_handle && !self.is_audiences_view();
        is_shown.then(|| self.room_from_cut().transform_point3(CUT_HANDLE_MM))
    }

    /// The plane, in the large eye's frame, that is positive on what the cut leaves.
    pub fn cut_plane(&self) -> Vec4 {
        let viewing = &self.settings.viewing;
        if viewing.section {
            (-Vec3::from(viewing.eye_from_cut().z_axis)).extend(viewing.section_mm as f32)
        } else {
            Vec4::W
        }
    }

    /// The right eye, as the large eye shows it.
    pub fn interior(&self) -> Interior {
        let eye = &self.state.eyes.right;
        let gain = if self.settings.viewing.exaggerate { EXAGGERATION } else { 1.0 };
        let shape_d = gain * eye.accommodation_d;
        let optics = Optics::live(&self.settings.subject, Side::Right, eye.accommodation_d, shape_d, eye.pupil_mm);
        Interior {
            optics,
            lens: lens_profile(&optics, shape_d as f32),
            segments: SEGMENTS,
            shape_d: shape_d as f32,
            // An old lens does not narrow, and the ring must not be drawn through it.
            effort_d: (gain * eye.ciliary_effort_d).min(shape_d + 18.0) as f32,
            slack: smoothstep(0.5, 7.0, eye.ciliary_effort_d as f32),
        }
    }
}
