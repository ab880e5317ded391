//! Test patterns, painted on a projection room's screens.

mod dome;
mod wall;

use serde::{Deserialize, Serialize};

use super::cave::{Calibration, Fit};
use crate::app::Composer;
use crate::exhibit::Exhibit;
use crate::exhibit::draw::Painter;
use crate::exhibit::placement::Viewpoint;
use crate::rig::Side;
use crate::scene::Scene;

const GREYS: u32 = 16;
/// The colours of a grid's lesser lines and its greater ones.
const LINES: [u32; 2] = [0x62d6ff, 0xffffff];
/// Each eye's letter, and which way from the middle it is.
const EYE_MARKS: [(Side, &str, f32); 2] = [(Side::Left, "L", -1.0), (Side::Right, "R", 1.0)];

/// For lining up a projection room.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
pub enum Pattern {
    /// Lines every 25 cm of a wall or 10 degrees of a dome, which must run on across seams
    Grid,
    /// A mark for each eye
    Eyes,
    /// Steps of grey, for gamma, blends and black levels
    Ramp,
}

impl Pattern {
    /// Fills `scene`, in the exhibit's place.
    pub fn compose(
        self,
        calibration: &Calibration,
        fit: &Fit,
        composer: &mut Composer,
        exhibit: &Exhibit,
        scene: &mut Scene,
    ) -> Viewpoint {
        composer.paint(exhibit, scene, |painter| self.draw(calibration, fit, painter));
        Viewpoint { head: exhibit.viewer, has_horizon: false }
    }

    fn draw(self, calibration: &Calibration, fit: &Fit, painter: &mut Painter) {
        let exhibit_from_room = fit.room_from_exhibit().inverse();
        let head_m = fit.room_from_exhibit().transform_point3(painter.viewer);
        let is_tracked = calibration.tracker.as_ref().is_some_and(|setup| setup.head.is_some());
        let note = is_tracked.then(|| format!("head at {head_m:.2} m"));
        for dome in calibration.lit_domes().take(1) {
            dome::draw(self, dome, fit, painter);
        }
        for wall in &calibration.walls {
            wall::draw(self, wall, note.as_deref(), exhibit_from_room, painter);
        }
    }
}
