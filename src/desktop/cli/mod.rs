//! The command line: arguments, files and messages.

pub mod arguments;
mod bench;
mod calibrate;
mod doctor;
mod film;
mod log;
mod offline;
mod render;
mod site;
mod track;

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};
use tracing_appender::non_blocking::WorkerGuard;

use crate::app::Composer;
use crate::desktop::{self, faces, files, run};
use crate::exhibit::draw::own_models::OwnModels;
use crate::formats::site::{Site, USUAL_DATA};
use arguments::{Arguments, Calibrate, Command, Run, SiteCommand};

/// The whole program.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let command = arguments.command.unwrap_or(Command::Run(arguments.run));
    // It outlives the last message.
    let mut kiosk_log = None;
    let outcome = execute(command, &mut kiosk_log);
    // A reader such as `head` has seen all that it wants.
    let is_closed_pipe = |error: &anyhow::Error| {
        error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe)
    };
    match outcome {
        Err(error) if !is_closed_pipe(&error) => {
            tracing::error!("{error:#}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// A kiosk has nobody at its terminal, so even a mistake in its site file goes to the log.
fn open_site(run: &Run, kiosk_log: &mut Option<WorkerGuard>) -> Result<Site> {
    let site = run.site.as_deref().map_or_else(|| Ok(desktop::site::built_in()), desktop::site::load);
    let data = match (&site, &run.site) {
        (Ok(site), _) => Some(site.data.clone()),
        (_, path) => path.as_deref().filter(|path| path.is_file()).map(|path| files::folder_of(path).join(USUAL_DATA)),
    };
    if run.kiosk {
        *kiosk_log = data.and_then(|data| log::to_folder(&data.join("logs")));
    }
    log::to_terminal();
    log::include_panics();
    Ok(faces::with_head(site?, &run.models.head))
}

fn execute(command: Command, kiosk_log: &mut Option<WorkerGuard>) -> Result<()> {
    if !matches!(command, Command::Run(_)) {
        log::to_terminal();
    }
    files::declare_outputs(command.outputs())?;
    match command {
        Command::Run(arguments) => run::run(&arguments, open_site(&arguments, kiosk_log)?),
        Command::Simulate { scenario, trace, rate_hz, plot } => {
            offline::simulate(&scenario, trace.as_deref(), rate_hz, plot.as_deref())
        }
        Command::Render(arguments) => render::run(&arguments),
        Command::Export { scenario, time_s, out, head } => offline::export(&scenario, time_s, &out, &head),
        Command::Doctor => doctor::report(),
        Command::Calibrate(Calibrate::Check { file, json }) => calibrate::check(&file, json),
        Command::Calibrate(Calibrate::Import { file, out }) => calibrate::import(&file, &out),
        Command::Calibrate(Calibrate::Align { file }) => calibrate::align(&file),
        Command::Track { address, seconds, json } => track::run(&address, seconds, json),
        Command::Site(SiteCommand::Init { folder }) => site::init(&folder),
        Command::Site(SiteCommand::Check { file }) => site::check(&file),
        Command::Bench(arguments) => bench::run(&arguments),
        Command::Completions { shell } => {
            // The generator panics if its writer fails, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "ocularium", &mut script);
            Ok(std::io::stdout().write_all(&script)?)
        }
    }
}

/// `object` replaces the butterfly.
pub fn composer(object: Option<&Path>, site: &Site) -> Result<Composer> {
    let own = OwnModels::load(site, &files::read_model)?;
    Ok(Composer::new(faces::cast, own, object.map(files::read_model).transpose()?, site))
}
