//! The muscles: each is shown at work, and behind the details are the clinic's controls.

use std::hash::{Hash, Hasher};

use glam::{Affine3A, DVec2, Quat, Vec3, dvec2};
use strum::VariantArray;

use super::{Action, Spec, Start, Station};
use crate::exhibit::controls::{examination, switch};
use crate::exhibit::draw::{Painter, large_eye, muscles};
use crate::exhibit::object::HOME_M;
use crate::exhibit::panels::Control;
use crate::exhibit::screen::Shot;
use crate::exhibit::{Arrangement, Command, Context, Event, Exhibit, LargeEye};
use crate::maths::easing;
use crate::rig::Side;
use crate::rig::angles::direction_of_fick;
use crate::rig::muscle::Muscle;
use crate::settings::Parameter;
use crate::ui::{Kind, centred, option, row, text};

/// For this long after a press the head and the large eye ease to their places. Then they are the visitor's again.
const MOVE_S: f32 = 1.6;
const EASE_S: f32 = 0.25;
/// A muscle is named once its effort passes this.
const NAMED_EFFORT: f32 = 0.75;

#[derive(Clone)]
pub struct Muscles {
    /// The one that was last pressed, and the time since.
    showing: Option<(Muscle, f32)>,
}

/// What makes one of the right eye's muscles pull hardest, and shows it.
struct Demonstration {
    /// To the subject's left, and up.
    gaze_deg: DVec2,
    head_tilt_deg: f64,
    /// About the large eye's own axis.
    roll_deg: f32,
}

fn demonstration(muscle: Muscle) -> Demonstration {
    let (gaze_deg, head_tilt_deg, roll_deg) = match muscle {
        Muscle::LateralRectus => (dvec2(-24.0, 0.0), 0.0, 0.0),
        Muscle::MedialRectus => (dvec2(30.0, 0.0), 0.0, 42.0),
        Muscle::SuperiorRectus => (dvec2(0.0, 25.0), 0.0, -48.0),
        Muscle::InferiorRectus => (dvec2(0.0, -25.0), 0.0, -72.0),
        Muscle::SuperiorOblique => (dvec2(0.0, -5.0), 30.0, 25.0),
        Muscle::InferiorOblique => (dvec2(0.0, 7.0), -30.0, -60.0),
    };
    Demonstration { gaze_deg, head_tilt_deg, roll_deg }
}

fn hardest_at_work(exhibit: &Exhibit) -> Option<Muscle> {
    let effort = |muscle: &Muscle| muscles::effort(&exhibit.state.eyes.right, *muscle);
    let hardest = Muscle::VARIANTS.iter().copied().max_by(|a, b| effort(a).total_cmp(&effort(b)));
    hardest.filter(|muscle| effort(muscle) > NAMED_EFFORT)
}

impl Station for Muscles {
    const SPEC: Spec = Spec {
        arrangement: Arrangement { large_eye: LargeEye::InMuscles, ..Arrangement::USUAL },
        preset: |viewing| {
            viewing.skin_fade = 1.0;
            viewing.hess_chart = true;
        },
        shots: Shot::EXAMINATION,
        ..Spec::new("muscles")
    };
    type OwnAction = Muscle;
    type View = ();

    fn new(_: &Start) -> Self {
        Muscles { showing: None }
    }

    fn view(&self) {}

    fn shots(&self, exhibit: &Exhibit) -> &'static [Shot] {
        let is_examined = exhibit.settings.viewing.hess_chart || exhibit.shows_details;
        if is_examined { Self::SPEC.shots } else { &[Shot::LargeEye, Shot::Eyes, Shot::Gaze] }
    }

    fn controls(&self, exhibit: &Exhibit) -> Vec<Control<Action<Muscle>>> {
        if exhibit.shows_details {
            return examination(exhibit);
        }
        let language = &exhibit.language;
        let at_work = hardest_at_work(exhibit);
        let words = at_work.map_or(language.text("muscles-task").into(), |muscle| {
            let (_, about) = language.name_and_about("case", muscle.anatomy().weakness);
            format!("{}. {about}", language.name("muscle", muscle))
        });
        let movement = |&muscle| option(language.name("pull", muscle), at_work == Some(muscle), Action::Own(muscle));
        let is_faded = exhibit.settings.viewing.skin_fade > 0.5;
        let fade = Command::Set(Parameter::named("skin_fade"), f64::from(!is_faded));
        let see_through = Control::new(Kind::Switch { on: is_faded }, language.text("see-through"), Some(fade.into()));
        vec![
            text(words).lines(1.2),
            row(Muscle::VARIANTS.iter().map(movement)),
            centred(0.8, row([see_through.weight(1.6), switch("labels", exhibit)])),
        ]
    }

    fn hash_readings(&self, exhibit: &Exhibit, state: &mut impl Hasher) {
        hardest_at_work(exhibit).map(|muscle| muscle as u8).hash(state);
    }

    fn act(&mut self, muscle: Muscle, context: &mut Context) {
        let exhibit = &mut *context.exhibit;
        let eye_m = exhibit.settings.eye_centre_m(Side::Right).as_dvec3();
        exhibit.object_goal_m = Some(eye_m + direction_of_fick(demonstration(muscle).gaze_deg) * HOME_M.length());
        self.showing = Some((muscle, 0.0));
    }

    fn handle(&mut self, event: &Event, context: &mut Context) {
        self.showing = None;
        // The preset is for the lessons and the scenarios that count on it. A newcomer meets a whole face.
        if let Event::Chosen = event {
            context.exhibit.settings.viewing.enter(|_| {});
        }
    }

    fn update(&mut self, seconds: f32, exhibit: &mut Exhibit) {
        let Some((muscle, shown_s)) = self.showing else { return };
        self.showing = (shown_s < MOVE_S).then_some((muscle, shown_s + seconds));
        let Demonstration { head_tilt_deg, roll_deg, .. } = demonstration(muscle);
        let share = if self.showing.is_some() { easing(seconds, EASE_S) } else { 1.0 };
        let settings = &mut exhibit.settings;
        settings.asked.head_tilt_deg += (head_tilt_deg - settings.asked.head_tilt_deg) * f64::from(share);
        let turn = Quat::from_rotation_z(roll_deg.to_radians());
        settings.viewing.eye_turn = settings.viewing.eye_turn.slerp(turn, share.max(exhibit.reduced_motion.into()));
    }

    fn draw_emblem(painter: &mut Painter, room_from_emblem: Affine3A) {
        let room_from_socket = room_from_emblem
            * Affine3A::from_scale_rotation_translation(Vec3::splat(0.025), Quat::from_rotation_y(1.0), Vec3::X * 0.1);
        large_eye::globe(painter, room_from_socket);
        muscles::draw(painter, Side::Right, room_from_socket);
    }

    fn tour(&mut self, exhibit: &mut Exhibit, show: &mut dyn FnMut(&Self, &Exhibit)) {
        for &muscle in Muscle::VARIANTS {
            exhibit.state.eyes.right.activations = std::array::from_fn(|index| f64::from(index == muscle as usize));
            show(self, exhibit);
        }
    }
}
