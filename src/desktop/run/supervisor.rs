//! Keeps a display open through sleeps, crashes and lost GPUs, and logs each loss once.

use std::time::Instant;

use anyhow::Result;

use super::RETRY;
use crate::desktop::display::{Display, Next, headset, is_device_lost};

/// It returns nothing while it is still looking.
type Opener<'a> = Box<dyn FnMut() -> Option<Result<Box<dyn Display>>> + 'a>;

pub struct Supervisor<'a> {
    display: Option<Box<dyn Display>>,
    /// A headset is opened afresh. Windows stay, and reopen their own GPU.
    reopen: Option<Opener<'a>>,
    /// A kiosk outlasts any failure of its headset, and a runtime's request to quit.
    keeps_trying: bool,
    retry_at: Option<Instant>,
    is_lost: bool,
    /// Why it last would not open.
    refusal: String,
}

pub enum Outcome {
    Shown,
    /// It is there, with nothing to draw for now.
    Resting,
    Absent,
    Quit,
}

impl<'a> Supervisor<'a> {
    pub fn of_screens(display: Box<dyn Display>) -> Supervisor<'a> {
        Supervisor::new(Some(display), None, false)
    }

    pub fn of_headset(
        display: Option<Box<dyn Display>>,
        keeps_trying: bool,
        reopen: impl FnMut() -> Option<Result<Box<dyn Display>>> + 'a,
    ) -> Supervisor<'a> {
        Supervisor::new(display, Some(Box::new(reopen)), keeps_trying)
    }

    fn new(display: Option<Box<dyn Display>>, reopen: Option<Opener<'a>>, keeps_trying: bool) -> Supervisor<'a> {
        Supervisor { is_lost: display.is_none(), display, reopen, keeps_trying, retry_at: None, refusal: String::new() }
    }

    pub fn worn(&self) -> Option<bool> {
        self.display.as_ref()?.worn()
    }

    /// `frame` shows a frame, or returns the reason why there is none.
    pub fn attempt(&mut self, frame: impl FnOnce(&mut dyn Display) -> Result<Option<Next>>) -> Result<Outcome> {
        if self.retry_at.is_some_and(|at| Instant::now() < at) {
            return Ok(Outcome::Absent);
        }
        if let (None, Some(reopen)) = (&self.display, &mut self.reopen) {
            match reopen() {
                None => return Ok(Outcome::Absent),
                Some(Ok(display)) => self.display = Some(display),
                Some(Err(reason)) => self.note_refusal(format!("{reason:#}")),
            }
        }
        let cause = match self.display.as_mut().map(|display| frame(display.as_mut())) {
            None => None,
            Some(Ok(None)) => {
                self.is_lost = false;
                self.refusal.clear();
                self.retry_at = None;
                return Ok(Outcome::Shown);
            }
            Some(Ok(Some(Next::Quit))) if !self.keeps_trying => return Ok(Outcome::Quit),
            Some(Ok(Some(Next::Lost | Next::Quit))) => Some("the headset has gone".to_owned()),
            Some(Ok(Some(_))) => return Ok(Outcome::Resting),
            Some(Err(error)) if headset::is_lost(&error) => Some(format!("the headset has gone ({error:#})")),
            Some(Err(error)) if is_device_lost(&error) => Some(format!("the GPU has been lost ({error:#})")),
            Some(Err(error)) if self.keeps_trying => Some(format!("the headset has failed ({error:#})")),
            Some(Err(error)) => return Err(error),
        };
        if let Some(cause) = cause
            && !self.is_lost
        {
            self.is_lost = true;
            tracing::warn!("{cause}; waiting for it to come back");
        }
        if self.reopen.is_some() {
            self.display = None;
        }
        self.retry_at = Some(Instant::now() + RETRY);
        Ok(Outcome::Absent)
    }

    fn note_refusal(&mut self, reason: String) {
        if reason != self.refusal {
            tracing::warn!("still waiting, because {reason}");
            self.refusal = reason;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::exhibit::placement::Viewpoint;
    use crate::scene::Scene;

    type Failure = fn() -> Result<Option<Next>>;

    struct Blank;

    impl Display for Blank {
        fn next(&mut self, _: &Viewpoint) -> Result<Next> {
            Ok(Next::Wait)
        }

        fn show(&mut self, _: &Scene, _: &Viewpoint, _: [Option<f32>; 2]) -> Result<()> {
            Ok(())
        }
    }

    #[test]
    fn a_lost_gpu_is_opened_again_and_only_a_kiosk_outlasts_other_failures() {
        let lost_gpu =
            || Err(anyhow::Error::from(ash::vk::Result::ERROR_DEVICE_LOST).context("the GPU refused a frame"));
        let failures: [(Failure, bool); 3] =
            [(lost_gpu, true), (|| Ok(Some(Next::Quit)), false), (|| anyhow::bail!("out of memory"), false)];
        for ((failure, always_recovers), kiosk) in
            failures.into_iter().flat_map(|failure| [(failure, false), (failure, true)])
        {
            let openings = Cell::new(0);
            let mut supervisor = Supervisor::of_headset(None, kiosk, || {
                openings.set(openings.get() + 1);
                Some(Ok(Box::new(Blank)))
            });
            assert!(matches!(supervisor.attempt(|_| Ok(None)), Ok(Outcome::Shown)));
            assert_eq!(matches!(supervisor.attempt(|_| failure()), Ok(Outcome::Absent)), always_recovers || kiosk);
            supervisor.retry_at = None;
            assert!(matches!(supervisor.attempt(|_| Ok(None)), Ok(Outcome::Shown)));
            assert_eq!(openings.get(), if always_recovers || kiosk { 2 } else { 1 });
        }
    }
}
