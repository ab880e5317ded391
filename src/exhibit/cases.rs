//! What the conditions are called, and what to look for in each.

use crate::rig::Condition;

/// Its name, and its signs.
pub fn words(condition: Condition) -> (&'static str, &'static str) {
    use Condition::*;
    match condition {
        ThirdNervePalsy => (
            "Third nerve palsy",
            "The eye sits down and out under a drooping lid. Its pupil is wide and ignores light.",
        ),
        FourthNervePalsy => {
            ("Fourth nerve palsy", "The eye rides high: worse looking in, down, or with the head tilted to its side.")
        }
        SixthNervePalsy => {
            ("Sixth nerve palsy", "The eye turns in and cannot look out: worse to that side and far away.")
        }
        Ino => ("Internuclear palsy", "The eye is slow to turn in while the other jerks, yet it still converges."),
        Horner => {
            ("Horner's syndrome", "A slight droop and a small pupil that is slow to widen: clearest in the dark.")
        }
        Rapd => ("Afferent pupil defect", "The pupils stay equal, but both widen when the torch swings to this eye."),
        Adie => ("Adie's pupil", "A large pupil that barely answers light, and narrows slowly for a near object."),
        ArgyllRobertson => {
            ("Argyll Robertson pupil", "A small, uneven pupil that ignores light but narrows briskly for near.")
        }
        ConvergenceInsufficiency => {
            ("Weak convergence", "The eye drifts out as the object nears, though it moves fully otherwise.")
        }
        VestibularNystagmus => {
            ("Vestibular nystagmus", "The eyes drift steadily one way, and jerk back towards this side.")
        }
        GazeEvokedNystagmus => {
            ("Gaze-evoked nystagmus", "Looking to this side, the eyes slip towards the middle and jerk out again.")
        }
        InfantileNystagmus => {
            ("Infantile nystagmus", "Each drift speeds up before the eyes jerk back towards this side.")
        }
        Cataract => ("Cataract", "A cloudy lens veils the view. The pupils still react as they should."),
        CycloplegicDrops => {
            ("Cycloplegic drops", "A wide, fixed pupil and no near focus. The lid and movements are normal.")
        }
        WeakLateralRectus => ("Weak lateral rectus", "This muscle turns the eye out."),
        WeakMedialRectus => ("Weak medial rectus", "This muscle turns the eye in."),
        WeakSuperiorRectus => ("Weak superior rectus", "This muscle turns the eye up."),
        WeakInferiorRectus => ("Weak inferior rectus", "This muscle turns the eye down."),
        WeakSuperiorOblique => {
            ("Weak superior oblique", "This muscle rolls the top of the eye inwards, and turns it down.")
        }
        WeakInferiorOblique => {
            ("Weak inferior oblique", "This muscle rolls the top of the eye outwards, and turns it up.")
        }
        WeakLevator => ("Weak levator", "This muscle lifts the upper lid."),
    }
}

/// The next condition in the list, or the one before.
pub fn beside(condition: Condition, way: i8) -> Condition {
    Condition::ALL[(condition as isize + isize::from(way)).rem_euclid(Condition::ALL.len() as isize) as usize]
}
