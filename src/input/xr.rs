//! A headset's controllers and bare hands.

use anyhow::Result;
use glam::{Quat, Vec3};
use openxr as xr;

use super::pinch::{self, Latch};
use super::{Device, Hand, Input, Pose};

const HAND_PROFILE: &str = "ext/hand_interaction_ext";

/// A profile, and what grabs, pushes and calls the object back. `a|b` gives the left and the right.
const CONTROLLERS: [(&str, &[&str], Option<&str>, &str); 5] = [
    ("khr/simple_controller", &["select/click"], None, "menu/click"),
    ("oculus/touch_controller", &["trigger/value", "squeeze/value"], Some("thumbstick/y"), "x/click|a/click"),
    ("valve/index_controller", &["trigger/value", "squeeze/value"], Some("thumbstick/y"), "a/click"),
    ("htc/vive_controller", &["trigger/value", "squeeze/click"], Some("trackpad/y"), "menu/click"),
    ("microsoft/motion_controller", &["trigger/value", "squeeze/click"], Some("thumbstick/y"), "menu/click"),
];

pub struct Hands {
    set: xr::ActionSet,
    grab: xr::Action<f32>,
    push: xr::Action<f32>,
    recall: xr::Action<bool>,
    tick: xr::Action<xr::Haptic>,
    hand_profile: xr::Path,
    sides: Vec<Side>,
}

struct Side {
    path: xr::Path,
    grip: xr::Space,
    aim: xr::Space,
    tracker: Option<xr::HandTracker>,
    button: Latch,
    pinch: Latch,
}

pub fn pose(pose: xr::Posef) -> Pose {
    let (xr::Vector3f { x, y, z }, turn) = (pose.position, pose.orientation);
    Pose { position: Vec3::new(x, y, z), orientation: Quat::from_xyzw(turn.x, turn.y, turn.z, turn.w).normalize() }
}

fn valid(flags: xr::SpaceLocationFlags, found: xr::Posef) -> Option<Pose> {
    let known = flags.contains(xr::SpaceLocationFlags::POSITION_VALID | xr::SpaceLocationFlags::ORIENTATION_VALID);
    Some(pose(found)).filter(|pose| known && pose.position.is_finite() && pose.orientation.is_finite())
}

impl Hands {
    pub fn new(session: &xr::Session<xr::Vulkan>, hand_interaction: bool, hand_tracking: bool) -> Result<Hands> {
        let instance = session.instance();
        let paths = [instance.string_to_path("/user/hand/left")?, instance.string_to_path("/user/hand/right")?];
        let set = instance.create_action_set("exhibit", "Exhibit", 0)?;
        let (grip, aim) = (
            set.create_action::<xr::Posef>("grip", "Hand", &paths)?,
            set.create_action::<xr::Posef>("aim", "Pointer", &paths)?,
        );
        let (grab, push) =
            (set.create_action("grab", "Grab", &paths)?, set.create_action("push", "Push and pull", &paths)?);
        let (recall, tick) =
            (set.create_action("recall", "Call the object back", &paths)?, set.create_action("tick", "Tick", &paths)?);

        // Each profile is suggested on its own, because one bad path makes a runtime refuse the lot.
        let suggest = |profile: &str, holds: &str, grabs: &[&str], pushes: Option<&str>, recalls: Option<&str>| {
            let attempt = || {
                let mut bindings = Vec::new();
                for (index, hand) in ["left", "right"].into_iter().enumerate() {
                    let input = |name: &str| {
                        instance.string_to_path(&format!(
                            "/user/hand/{hand}/input/{}",
                            name.split('|').nth(index).unwrap_or(name)
                        ))
                    };
                    bindings
                        .extend([xr::Binding::new(&grip, input(holds)?), xr::Binding::new(&aim, input("aim/pose")?)]);
                    for name in grabs {
                        bindings.push(xr::Binding::new(&grab, input(name)?));
                    }
                    if let Some(name) = pushes {
                        bindings.push(xr::Binding::new(&push, input(name)?));
                    }
                    if let Some(name) = recalls {
                        let haptic = instance.string_to_path(&format!("/user/hand/{hand}/output/haptic"))?;
                        bindings.extend([xr::Binding::new(&recall, input(name)?), xr::Binding::new(&tick, haptic)]);
                    }
                }
                instance.suggest_interaction_profile_bindings(
                    instance.string_to_path(&format!("/interaction_profiles/{profile}"))?,
                    &bindings,
                )
            };
            if let Err(error) = attempt() {
                tracing::warn!("the runtime refused the bindings for {profile}: {error}");
            }
        };
        for (profile, grabs, pushes, recalls) in CONTROLLERS {
            suggest(profile, "grip/pose", grabs, pushes, Some(recalls));
        }
        if hand_interaction {
            suggest(HAND_PROFILE, "pinch_ext/pose", &["pinch_ext/value", "grasp_ext/value"], None, None);
        }
        session.attach_action_sets(&[&set])?;

        let side = |(path, hand)| {
            Ok(Side {
                path,
                grip: grip.create_space(session, path, xr::Posef::IDENTITY)?,
                aim: aim.create_space(session, path, xr::Posef::IDENTITY)?,
                tracker: hand_tracking.then(|| session.create_hand_tracker(hand).ok()).flatten(),
                button: Latch::default(),
                pinch: Latch::default(),
            })
        };
        let sides = paths.into_iter().zip([xr::Hand::LEFT, xr::Hand::RIGHT]).map(side).collect::<Result<_>>()?;
        Ok(Hands {
            hand_profile: instance.string_to_path(&format!("/interaction_profiles/{HAND_PROFILE}"))?,
            set,
            grab,
            push,
            recall,
            tick,
            sides,
        })
    }

    pub fn read(
        &mut self,
        session: &xr::Session<xr::Vulkan>,
        room: &xr::Space,
        time: xr::Time,
        input: &mut Input,
    ) -> xr::Result<()> {
        session.sync_actions(&[(&self.set).into()])?;
        for (side, hand) in self.sides.iter_mut().zip(&mut input.hands) {
            let locate =
                |space: &xr::Space| space.locate(room, time).map(|found| valid(found.location_flags, found.pose));
            let joints = match &side.tracker {
                Some(tracker) => room.locate_hand_joints(tracker, time)?,
                None => None,
            };
            let joints =
                joints.filter(|joints| joints.iter().all(|joint| valid(joint.location_flags, joint.pose).is_some()));
            let joints = joints.map(|joints| joints.map(|joint| (pose(joint.pose).position, joint.radius)));
            let tips = joints.map(|joints| {
                [xr::HandJoint::THUMB_TIP, xr::HandJoint::INDEX_TIP].map(|tip| joints[tip.into_raw() as usize].0)
            });

            let by_profile = session.current_interaction_profile(side.path)? == self.hand_profile;
            let clicked = side.button.update(self.grab.state(session, side.path)?.current_state);
            // Where the runtime judges the pinch itself, its word is final.
            let pinched = side.pinch.update(
                tips.filter(|_| !by_profile).map_or(0.0, |[thumb, index]| pinch::strength(thumb.distance(index))),
            );
            let pushed = self.push.state(session, side.path)?.current_state;
            let recall = self.recall.state(session, side.path)?;
            input.recall |= recall.current_state && recall.changed_since_last_sync;

            let from_joints =
                tips.zip(input.head).map(|([thumb, index], head)| Pose::from_shoulder(head, thumb.midpoint(index)));
            let tracked = locate(&side.grip)?;
            *hand = tracked.or(from_joints).zip(locate(&side.aim)?.or(from_joints)).map(|(grip, aim)| Hand {
                device: if by_profile || tracked.is_none() { Device::BareHand } else { Device::Controller },
                grip,
                aim,
                pressed: clicked || pinched,
                push: super::without_dead_zone(pushed),
                joints,
            });
        }
        Ok(())
    }

    /// A short pulse, from 0 to 1 in strength.
    pub fn tick(&self, session: &xr::Session<xr::Vulkan>, hand: usize, strength: f32) -> xr::Result<()> {
        let pulse = xr::HapticVibration::new()
            .amplitude(strength)
            .duration(xr::Duration::from_nanos(20_000_000))
            .frequency(xr::FREQUENCY_UNSPECIFIED);
        self.tick.apply_feedback(session, self.sides[hand].path, &pulse)
    }
}
