//! Starts a live run, in one of three frame loops. `show` runs the app and draws it. `spectator` draws the PC's window
//! beside a headset, on a thread of its own. `node` draws what a cluster's leader sends.

mod clock;
#[cfg(feature = "cluster")]
mod node;
mod output;
mod room;
mod show;
mod spectator;
mod storage;
mod supervisor;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

use super::cli::arguments::{DisplayKind, Run};
use crate::app::keymap::Keymap;
use crate::app::{App, Options};
#[cfg(feature = "cluster")]
use crate::desktop::cluster::{Leader, Node};
use crate::desktop::display::Display;
use crate::desktop::display::headset::{Headset, Runtime, Search};
use crate::desktop::display::window::Window;
use crate::desktop::shutdown::Deadlines;
use crate::desktop::{files, shutdown};
use crate::formats::site::Site;
use output::Output;
use room::Room;
use show::Show;
use spectator::Spectator;
use storage::Storage;
use supervisor::Supervisor;

const PAUSE: Duration = Duration::from_millis(10);
const RETRY: Duration = Duration::from_secs(1);

enum Opened<'a> {
    Room(Box<Room>),
    Window(Box<Window>),
    Headset(Supervisor<'a>),
}

pub fn run(arguments: &Run, site: Site) -> Result<()> {
    let site = Arc::new(site);
    let mut options = app_options(arguments, &site)?;
    let _deadlines = Deadlines::start();
    shutdown::catch_signals()?;
    // The driver starts up while the head is made.
    let (composer, opened) = std::thread::scope(|scope| {
        let composer = scope.spawn(|| super::cli::composer(arguments.models.object.as_deref(), &site));
        let opened = open(arguments, &site);
        (composer.join().expect("making the composer does not panic"), opened)
    });
    // A headset shows nothing until it is ready, so its wearer need never see the coarse face.
    let is_headset = matches!(&opened, Ok(Opened::Headset(_)));
    let mut composer = if is_headset { composer?.ready() } else { composer? };
    let mut opened = opened?;
    if let Opened::Window(window) = &mut opened {
        window.show_title_if_slow(&site.title, &mut composer.typesetter)?;
    }
    let spectators_composer = (is_headset && !arguments.no_spectator).then(|| composer.clone());
    let mut output = Output::new(composer, arguments)?;

    #[cfg(feature = "cluster")]
    let mut leader = None;
    let mut supervisor = match opened {
        Opened::Headset(supervisor) => supervisor,
        Opened::Window(window) => Supervisor::of_screens(window),
        Opened::Room(room) => {
            output.pattern = arguments.pattern;
            output.room = Some((room.calibration.clone(), room.fit));
            options.placement = Some(room.fit.placement);
            #[cfg(feature = "cluster")]
            if let Some(cluster) = &room.calibration.cluster {
                if room.node != cluster.leader {
                    return node::follow(Node::start(cluster, &room.node, room.identity)?, room.cave, output);
                }
                leader = Some(Leader::start(cluster, &room.calibration.followers(), room.identity)?);
            }
            Supervisor::of_screens(Box::new(room.cave))
        }
    };

    let app = App::new(options);
    let spectator = spectators_composer.map(|composer| Spectator::start(arguments, composer, app.snapshot().clone()));
    let mut show = Show::new(app, output, Storage::start(&site.data, arguments.kiosk));
    show.spectator = spectator;
    // A cluster's nodes never get here, so only its leader plays.
    #[cfg(feature = "sound")]
    {
        show.speaker = (site.volume > 0.0).then(|| super::speaker::Speaker::start(site.sound_device.clone()));
    }
    show.window_stands_in = arguments.display.is_none();
    #[cfg(feature = "cluster")]
    {
        show.leader = leader;
    }
    let (outcome, spectator) = show.run(&mut supervisor);
    shutdown::limit_closing(outcome.as_ref().err());
    if let Some(spectator) = spectator {
        spectator.finish();
    }
    outcome
}

fn app_options(arguments: &Run, site: &Arc<Site>) -> Result<Options> {
    let mut options = Options::new(site.clone());
    if let Some(path) = &arguments.keymap {
        options.keymap = files::read(path, Keymap::parse)?;
        for warning in &options.keymap.warnings {
            tracing::warn!("{}: {warning}", path.display());
        }
    }
    options.replay = arguments.replay.as_deref().map(files::read_scenario).transpose()?;
    options.seed = std::time::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs());
    options.is_muted = arguments.mute;
    options.kiosk = arguments.kiosk;
    options.introduces = !arguments.no_introduction;
    Ok(options)
}

fn open<'a>(arguments: &'a Run, site: &Site) -> Result<Opened<'a>> {
    let open_headset = |runtime: Result<Runtime>| -> Result<Box<dyn Display>> {
        let headset = Headset::open(runtime?, !arguments.no_stage)?;
        tracing::info!("using the headset: {}", headset.describe()?);
        Ok(Box::new(headset))
    };
    let supervised = |headset, mut search: Search| {
        let reopen = move || {
            let finding = search.poll();
            if search.is_stuck() {
                shutdown::request("the OpenXR runtime has hung, so stopping");
            }
            finding.map(open_headset)
        };
        Ok(Opened::Headset(Supervisor::of_headset(headset, arguments.kiosk, reopen)))
    };
    let mut search = Search::default();
    match arguments.display.or(arguments.calibration.as_ref().map(|_| DisplayKind::Cave)) {
        Some(DisplayKind::Cave) => {
            let path = arguments.calibration.as_ref().context("--display cave needs --calibration FILE")?;
            return Ok(Opened::Room(Box::new(Room::open(path, arguments, site)?)));
        }
        Some(DisplayKind::Window) => tracing::info!("using a window"),
        insisted => match open_headset(search.find()) {
            Ok(headset) => return supervised(Some(headset), search),
            Err(reason) if arguments.kiosk => {
                tracing::warn!("waiting for a headset, because {reason:#}");
                return supervised(None, search);
            }
            Err(reason) if insisted.is_some() => return Err(reason),
            Err(reason) => tracing::info!("using a window, because {reason:#}"),
        },
    }
    Ok(Opened::Window(Box::new(Window::open(arguments.size, arguments.kiosk)?)))
}
