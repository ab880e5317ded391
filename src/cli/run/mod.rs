//! The one frame loop.

mod clerk;
mod keeper;
#[cfg(feature = "cluster")]
mod node;
mod output;
mod room;
mod spectator;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::arguments::{DisplayKind, Run};
use crate::display::headset::{Headset, Runtime};
use crate::display::window::Window;
use crate::display::{Display, Next};
use crate::exhibit::keymap::{self, Keymap};
use crate::exhibit::{Exhibit, opening_settings};
use crate::files;
use crate::input::Input;
use crate::scenario::{Player, Scenario};
use crate::site::Site;
use clerk::Clerk;
use keeper::{Keeper, Outcome};
use output::Output;
use room::Room;
use spectator::{Heard, Spectator};

/// After a longer stall the eyes carry on from where they were.
const LONGEST_FRAME_S: f64 = 2.0;
const PAUSE: Duration = Duration::from_millis(10);
const RETRY: Duration = Duration::from_secs(1);

struct Show {
    exhibit: Exhibit,
    output: Output,
    clerk: Clerk,
    spectator: Option<Spectator>,
    /// Whether visitors use the spectator window while there is no headset.
    window_stands_in: bool,
    #[cfg(feature = "cluster")]
    leader: Option<crate::cluster::Leader>,
    #[cfg(feature = "gamepad")]
    gamepads: crate::input::gamepad::Gamepads,
    frame: u64,
    last_update: Option<Instant>,
}

enum Opened<'a> {
    Room(Box<Room>),
    Other(Keeper<'a>),
}

pub fn run(arguments: &Run, site: Site) -> Result<()> {
    output::catch_signals()?;
    let keymap = arguments
        .keymap
        .as_deref()
        .map_or_else(|| Ok(Keymap::parse(keymap::DEFAULT)?), |path| files::read(path, Keymap::parse))?;
    let replay = arguments.replay.as_deref().map(|path| files::read(path, Scenario::parse)).transpose()?;
    let (site, seed) = (Arc::new(site), std::time::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs()));
    // The driver starts up while the head is made.
    let (stage, opened) = std::thread::scope(|scope| {
        let stage = scope.spawn(|| super::stage(&arguments.models, &site));
        let opened = open(arguments, &site);
        (stage.join().expect("making the stage does not panic"), opened)
    });
    // Sharpening costs one late frame, which a headset must not have.
    let is_headset = matches!(&opened, Ok(Opened::Other(keeper)) if keeper.is_headset());
    let mut output = Output::new(if is_headset { stage?.sharp() } else { stage? }, arguments)?;
    #[cfg(feature = "cluster")]
    let mut leader = None;
    let (mut keeper, placement) = match opened? {
        Opened::Other(keeper) => (keeper, None),
        Opened::Room(room) => {
            output.stage.walls.clone_from(&room.calibration.walls);
            #[cfg(feature = "cluster")]
            if let Some(cluster) = &room.calibration.cluster {
                if room.node != cluster.leader {
                    return node::follow(
                        crate::cluster::Node::start(cluster, &room.node, room.identity)?,
                        room.cave,
                        output,
                    );
                }
                leader = Some(crate::cluster::Leader::start(cluster, &room.calibration.followers(), room.identity)?);
            }
            (Keeper::of_screens(Box::new(room.cave)), Some(room.placement))
        }
    };
    let mut exhibit = Exhibit::new(opening_settings(), keymap, site.clone(), seed);
    placement.into_iter().for_each(|placement| exhibit.fix(placement, arguments.pattern));
    if arguments.kiosk {
        exhibit.become_kiosk();
    }
    replay.iter().for_each(|scenario| exhibit.start_replay(Player::new(scenario)));

    let watched = is_headset && !arguments.no_spectator;
    let mut show = Show {
        spectator: watched.then(|| Spectator::start(arguments, output.stage.clone(), exhibit.snapshot().clone())),
        window_stands_in: arguments.display.is_none(),
        clerk: Clerk::start(&site.data, arguments.kiosk),
        #[cfg(feature = "cluster")]
        leader,
        #[cfg(feature = "gamepad")]
        gamepads: crate::input::gamepad::Gamepads::new(),
        exhibit,
        output,
        frame: 0,
        last_update: None,
    };
    let outcome = show.run(&mut keeper);
    show.exhibit.close();
    show.clerk.serve(&mut show.exhibit);
    show.clerk.finish();
    show.spectator.into_iter().for_each(Spectator::finish);
    outcome
}

fn open<'a>(arguments: &'a Run, site: &Site) -> Result<Opened<'a>> {
    let open_headset = || -> Result<Box<dyn Display>> {
        let runtime = Runtime::find()?;
        let name = runtime.describe()?;
        let headset = Headset::open(runtime, !arguments.no_stage)?;
        tracing::info!("using the headset: {name}");
        Ok(Box::new(headset))
    };
    match arguments.display.or(arguments.calibration.as_ref().map(|_| DisplayKind::Cave)) {
        Some(DisplayKind::Cave) => {
            let path = arguments.calibration.as_ref().context("--display cave needs --calibration FILE")?;
            return Ok(Opened::Room(Box::new(Room::open(path, arguments, site)?)));
        }
        Some(DisplayKind::Window) => tracing::info!("using a window"),
        insisted => match open_headset() {
            Ok(headset) => return Ok(Opened::Other(Keeper::of_headset(Some(headset), arguments.kiosk, open_headset))),
            Err(reason) if arguments.kiosk => {
                tracing::warn!("waiting for a headset, because {reason:#}");
                return Ok(Opened::Other(Keeper::of_headset(None, true, open_headset)));
            }
            Err(reason) if insisted.is_some() => return Err(reason),
            Err(reason) => tracing::info!("using a window, because {reason:#}"),
        },
    }
    Ok(Opened::Other(Keeper::of_screens(Box::new(Window::open(arguments.size, arguments.kiosk)?))))
}

impl Show {
    fn run(&mut self, keeper: &mut Keeper) -> Result<()> {
        while self.output.goes_on() {
            let outcome = keeper.attempt(|display| self.frame(display))?;
            let heard = self.spectator.as_ref().map_or(Heard::Nothing, Spectator::hear);
            let stands_in = self.window_stands_in && matches!(outcome, Outcome::Absent) && self.spectator.is_some();
            match outcome {
                Outcome::Quit => break,
                Outcome::Shown => self.output.shown(self.frame, self.exhibit.snapshot())?,
                // The exhibit lives on, for the audience and for a kiosk's time-outs.
                Outcome::Resting | Outcome::Absent => {
                    self.output.is_fresh |= matches!(outcome, Outcome::Absent);
                    std::thread::sleep(if stands_in { PAUSE / 10 } else { PAUSE });
                    if !stands_in {
                        self.update(Input { present: keeper.worn(), ..Input::default() });
                    }
                }
            }
            match heard {
                Heard::Input(input) => self.serve_spectator(*input, stands_in, &outcome)?,
                Heard::Closed => self.spectator = None,
                Heard::Nothing => {}
            }
            self.clerk.serve(&mut self.exhibit);
        }
        Ok(())
    }

    /// Shows a frame, or returns the reason why there is none.
    fn frame(&mut self, display: &mut dyn Display) -> Result<Option<Next>> {
        let ticks = match display.next(&self.exhibit.snapshot().outlook())? {
            Next::Frame(input) => self.update(Input { present: display.worn(), ..*input }),
            other => return Ok(Some(other)),
        };
        self.frame += 1;
        #[cfg(feature = "cluster")]
        self.leader.iter_mut().try_for_each(|leader| leader.share(self.frame, self.exhibit.snapshot()))?;
        self.output.draw(display, self.exhibit.snapshot(), ticks)?;
        #[cfg(feature = "cluster")]
        self.leader.iter_mut().for_each(crate::cluster::Leader::barrier);
        display.present().map(|()| None)
    }

    fn update(&mut self, input: Input) -> [Option<f32>; 2] {
        #[cfg(feature = "gamepad")]
        let input = self.gamepads.added_to(input);
        let now = Instant::now();
        let seconds = self.last_update.replace(now).map_or(0.0, |last| (now - last).as_secs_f64().min(LONGEST_FRAME_S));
        self.exhibit.update(&input, seconds)
    }

    fn serve_spectator(&mut self, input: Input, stands_in: bool, headset: &Outcome) -> Result<()> {
        let snapshot = if stands_in {
            self.update(input);
            self.frame += 1;
            self.output.shown(self.frame, self.exhibit.snapshot())?;
            self.exhibit.snapshot().clone()
        } else {
            self.exhibit.teach(&input);
            let mut snapshot = self.exhibit.for_audience();
            if matches!(headset, Outcome::Absent) {
                snapshot.banner = snapshot.words.say("waiting-for-headset").into();
            }
            snapshot
        };
        if let Some(spectator) = &self.spectator {
            spectator.show(snapshot, !stands_in);
        }
        Ok(())
    }
}
