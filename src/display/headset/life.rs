//! What each change of a session's state asks of us.

use openxr::SessionState as State;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Duty {
    Begin,
    End,
    /// The runtime is going; open it again once it is back.
    Reopen,
    Quit,
}

#[derive(Debug, Default)]
pub struct Life {
    pub running: bool,
    pub focused: bool,
    /// Whether the exhibit should be set up afresh before the next head that is seen.
    pub recentre: bool,
    /// Poses are often rough until a session first has the focus.
    awaiting_focus: bool,
}

impl Life {
    pub fn enter(&mut self, state: State) -> Option<Duty> {
        self.focused = state == State::FOCUSED;
        self.recentre |= self.focused && std::mem::take(&mut self.awaiting_focus);
        match state {
            State::READY => {
                (self.running, self.awaiting_focus) = (true, true);
                Some(Duty::Begin)
            }
            State::STOPPING => std::mem::take(&mut self.running).then_some(Duty::End),
            State::LOSS_PENDING => Some(Duty::Reopen),
            State::EXITING => Some(Duty::Quit),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_headset_taken_off_and_put_on_ends_begins_and_is_refitted() {
        let mut life = Life::default();
        let mut through = |states: &[State]| {
            let duties: Vec<Duty> = states.iter().filter_map(|&state| life.enter(state)).collect();
            (duties, life.running, life.focused, std::mem::take(&mut life.recentre))
        };
        let put_on = [State::IDLE, State::READY, State::SYNCHRONIZED, State::VISIBLE, State::FOCUSED];
        assert_eq!(through(&put_on), (vec![Duty::Begin], true, true, true));
        // A system menu takes the focus for a while, and must not move the exhibit.
        assert_eq!(through(&[State::VISIBLE, State::FOCUSED]), (vec![], true, true, false));
        assert_eq!(
            through(&[State::VISIBLE, State::SYNCHRONIZED, State::STOPPING]),
            (vec![Duty::End], false, false, false)
        );
        assert_eq!(through(&put_on), (vec![Duty::Begin], true, true, true));
        assert_eq!(through(&[State::LOSS_PENDING, State::EXITING]).0, [Duty::Reopen, Duty::Quit]);
    }
}
