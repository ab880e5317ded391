//! Follows an OpenXR session's state, and says what the program must do at each change.

use openxr::SessionState as State;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Transition {
    Begin,
    End,
    /// The runtime is going; open it again once it is back.
    Reopen,
    Quit,
}

#[derive(Debug, Default)]
pub struct SessionLifecycle {
    pub running: bool,
    pub focused: bool,
    /// Whether the exhibit should be set up afresh before the next head that is seen.
    pub recentre: bool,
    /// Poses are often rough until a session first has the focus.
    awaiting_focus: bool,
}

impl SessionLifecycle {
    pub fn enter(&mut self, state: State) -> Option<Transition> {
        self.focused = state == State::FOCUSED;
        if self.focused && self.awaiting_focus {
            self.awaiting_focus = false;
            self.recentre = true;
        }
        match state {
            State::READY => {
                self.running = true;
                self.awaiting_focus = true;
                Some(Transition::Begin)
            }
            State::STOPPING if self.running => {
                self.running = false;
                Some(Transition::End)
            }
            State::LOSS_PENDING => Some(Transition::Reopen),
            State::EXITING => Some(Transition::Quit),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq)]
    struct Outcome {
        transitions: Vec<Transition>,
        running: bool,
        focused: bool,
        recentre: bool,
    }

    /// Enters each state in turn, and then takes any request to recentre, as a frame does.
    fn enter_all(lifecycle: &mut SessionLifecycle, states: &[State]) -> Outcome {
        let mut transitions = Vec::new();
        for &state in states {
            if let Some(transition) = lifecycle.enter(state) {
                transitions.push(transition);
            }
        }
        let recentre = std::mem::take(&mut lifecycle.recentre);
        Outcome { transitions, running: lifecycle.running, focused: lifecycle.focused, recentre }
    }

    #[test]
    fn a_headset_taken_off_and_put_on_ends_begins_and_is_refitted() {
        let mut lifecycle = SessionLifecycle::default();
        let put_on = [State::IDLE, State::READY, State::SYNCHRONIZED, State::VISIBLE, State::FOCUSED];
        let begun = Outcome { transitions: vec![Transition::Begin], running: true, focused: true, recentre: true };
        assert_eq!(enter_all(&mut lifecycle, &put_on), begun);
        // A system menu takes the focus for a while, and must not move the exhibit.
        assert_eq!(
            enter_all(&mut lifecycle, &[State::VISIBLE, State::FOCUSED]),
            Outcome { transitions: vec![], running: true, focused: true, recentre: false }
        );
        assert_eq!(
            enter_all(&mut lifecycle, &[State::VISIBLE, State::SYNCHRONIZED, State::STOPPING]),
            Outcome { transitions: vec![Transition::End], running: false, focused: false, recentre: false }
        );
        assert_eq!(enter_all(&mut lifecycle, &put_on), begun);
        let lost = enter_all(&mut lifecycle, &[State::LOSS_PENDING, State::EXITING]);
        assert_eq!(lost.transitions, [Transition::Reopen, Transition::Quit]);
    }
}
