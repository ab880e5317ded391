//! What a test tells the layer to do: one of these on each line of the file that `XR_FAULTS` names.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Order {
    /// The next calls of a function return this `XrResult`, and do not reach the runtime.
    Fail {
        function: String,
        result: i32,
        times: u32,
    },
    /// Every call of it waits first.
    Delay {
        function: String,
        seconds: f32,
    },
    /// About one call in so many, of any function, fails with an error that is drawn at random.
    FailAtRandom {
        seed: u64,
        one_in: u32,
    },
    /// The session is said to enter this `XrSessionState`.
    State(i32),
    Presence(bool),
    /// The play area is said to move, this long after the latest frame.
    Recentre {
        after_s: f64,
    },
    Quirk(Quirk),
    /// Undoes all of those that last.
    Behave,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Quirk {
    /// One frame's predicted time is negative.
    OneBadTime,
    BadTimes,
    NoStage,
    NoSrgb,
    NoDepthImages,
    NoHandTracking,
    NoPresence,
    /// The Index controller's bindings are refused.
    NoIndexProfile,
}
