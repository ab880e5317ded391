//! Drives the rig from another program: an object jumps to 20 cm in front of a patient with
//! Horner's syndrome.
//!
//!     cargo run --example near_response --no-default-features

use ocularium::rig::{Condition, Rig, STEP_S, Stimulus, Subject};

fn main() {
    let mut subject = Subject::default();
    subject.age_years = 35.0;
    subject.conditions.right.set(Condition::Horner, 1.0);

    let mut stimulus = Stimulus::default();
    stimulus.luminance_cd_m2 = 3.0;
    stimulus.spontaneous = false;
    let mut rig = Rig::new(&subject, &stimulus, 0);

    stimulus.target_m = Some([0.0, 0.0, 0.2]);
    println!("time s  vergence °  lens D  left pupil mm  right pupil mm");
    for _ in 0..=15 {
        let state = rig.state();
        let eyes = state.eyes;
        println!(
            "{:6.1}  {:10.1}  {:6.2}  {:13.2}  {:14.2}",
            state.time_s, state.vergence_deg, eyes.left.accommodation_d, eyes.left.pupil_mm, eyes.right.pupil_mm
        );
        for _ in 0..(0.1 / STEP_S) as usize {
            rig.step(&stimulus);
        }
    }
}
