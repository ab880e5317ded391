//! Which button, trigger or stick of each OpenXR controller does what.
//!
//! To change a binding or add a controller, edit [`CONTROLLERS`]. The OpenXR specification lists each
//! controller's inputs under "Interaction Profile Paths".

use openxr as xr;

/// The bindings of one kind of controller. Each input is a path below `/user/hand/left/input/` and
/// `/user/hand/right/input/`.
struct Bindings {
    /// The interaction profile, below `/interaction_profiles/`.
    profile: &'static str,
    /// The pose at which the hand holds things.
    grip: &'static str,
    /// Any of these inputs grabs.
    grab: &'static [&'static str],
    /// A sensor of force that also grabs.
    force: Option<&'static str>,
    /// The axis that pushes and pulls the object.
    push: Option<&'static str>,
    /// The left hand's button that calls the object back.
    recall_left: Option<&'static str>,
    /// The right hand's button that calls the object back.
    recall_right: Option<&'static str>,
    /// Whether the device can vibrate.
    has_haptics: bool,
}

const CONTROLLERS: &[Bindings] = &[
    Bindings {
        profile: "khr/simple_controller",
        grip: "grip/pose",
        grab: &["select/click"],
        force: None,
        push: None,
        recall_left: Some("menu/click"),
        recall_right: Some("menu/click"),
        has_haptics: true,
    },
    Bindings {
        profile: "oculus/touch_controller",
        grip: "grip/pose",
        grab: &["trigger/value", "squeeze/value"],
        force: None,
        push: Some("thumbstick/y"),
        recall_left: Some("x/click"),
        recall_right: Some("a/click"),
        has_haptics: true,
    },
    Bindings {
        profile: "valve/index_controller",
        grip: "grip/pose",
        // Its `squeeze/value` is only touch, and reaches 1 in a resting hand.
        grab: &["trigger/value"],
        force: Some("squeeze/force"),
        push: Some("thumbstick/y"),
        recall_left: Some("a/click"),
        recall_right: Some("a/click"),
        has_haptics: true,
    },
    Bindings {
        profile: "htc/vive_controller",
        grip: "grip/pose",
        grab: &["trigger/value", "squeeze/click"],
        force: None,
        push: Some("trackpad/y"),
        recall_left: Some("menu/click"),
        recall_right: Some("menu/click"),
        has_haptics: true,
    },
    Bindings {
        profile: "microsoft/motion_controller",
        grip: "grip/pose",
        grab: &["trigger/value", "squeeze/click"],
        force: None,
        push: Some("thumbstick/y"),
        recall_left: Some("menu/click"),
        recall_right: Some("menu/click"),
        has_haptics: true,
    },
];

/// Bare hands, on a runtime that has `XR_EXT_hand_interaction`.
const BARE_HANDS: Bindings = Bindings {
    profile: "ext/hand_interaction_ext",
    grip: "pinch_ext/pose",
    grab: &["pinch_ext/value", "grasp_ext/value"],
    force: None,
    push: None,
    recall_left: None,
    recall_right: None,
    has_haptics: false,
};

/// The OpenXR actions that the inputs are bound to.
pub struct Actions {
    pub grip: xr::Action<xr::Posef>,
    pub aim: xr::Action<xr::Posef>,
    pub grab: xr::Action<f32>,
    pub force: xr::Action<f32>,
    pub push: xr::Action<f32>,
    pub recall: xr::Action<bool>,
    pub tick: xr::Action<xr::Haptic>,
}

impl Actions {
    /// `hands` are the paths of the left and the right hand.
    pub fn new(set: &xr::ActionSet, hands: &[xr::Path]) -> xr::Result<Actions> {
        Ok(Actions {
            grip: set.create_action("grip", "Hand", hands)?,
            aim: set.create_action("aim", "Pointer", hands)?,
            grab: set.create_action("grab", "Grab", hands)?,
            force: set.create_action("force", "Grab by squeezing", hands)?,
            push: set.create_action("push", "Push and pull", hands)?,
            recall: set.create_action("recall", "Call the object back", hands)?,
            tick: set.create_action("tick", "Tick", hands)?,
        })
    }
}

/// Suggests the bindings of every controller to the runtime, and those of bare hands if it has `hand_interaction`.
pub fn suggest_all(instance: &xr::Instance, actions: &Actions, hand_interaction: bool) {
    // Each profile is suggested on its own, because one bad path makes a runtime refuse the whole suggestion.
    let suggest = |bindings: &Bindings| {
        // A passing failure must not cost a whole session its controllers.
        if let Err(error) = bindings.suggest(instance, actions).or_else(|_| bindings.suggest(instance, actions)) {
            tracing::warn!("the runtime refused the bindings for {}: {error}", bindings.profile);
        }
    };
    for controller in CONTROLLERS {
        suggest(controller);
    }
    if hand_interaction {
        suggest(&BARE_HANDS);
    }
}

/// The interaction profile that the runtime reports for a bare hand.
pub fn bare_hand_profile(instance: &xr::Instance) -> xr::Result<xr::Path> {
    BARE_HANDS.profile_path(instance)
}

impl Bindings {
    fn profile_path(&self, instance: &xr::Instance) -> xr::Result<xr::Path> {
        instance.string_to_path(&format!("/interaction_profiles/{}", self.profile))
    }

    fn suggest(&self, instance: &xr::Instance, actions: &Actions) -> xr::Result<()> {
        let mut suggested = Vec::new();
        for (hand, recall) in [("left", self.recall_left), ("right", self.recall_right)] {
            let input = |name: &str| instance.string_to_path(&format!("/user/hand/{hand}/input/{name}"));
            suggested.push(xr::Binding::new(&actions.grip, input(self.grip)?));
            suggested.push(xr::Binding::new(&actions.aim, input("aim/pose")?));
            for &name in self.grab {
                suggested.push(xr::Binding::new(&actions.grab, input(name)?));
            }
            if let Some(name) = self.force {
                suggested.push(xr::Binding::new(&actions.force, input(name)?));
            }
            if let Some(name) = self.push {
                suggested.push(xr::Binding::new(&actions.push, input(name)?));
            }
            if let Some(name) = recall {
                suggested.push(xr::Binding::new(&actions.recall, input(name)?));
            }
            if self.has_haptics {
                let haptic = instance.string_to_path(&format!("/user/hand/{hand}/output/haptic"))?;
                suggested.push(xr::Binding::new(&actions.tick, haptic));
            }
        }
        instance.suggest_interaction_profile_bindings(self.profile_path(instance)?, &suggested)
    }
}
