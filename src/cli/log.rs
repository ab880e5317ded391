//! Where messages go.

use std::path::Path;

use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_appender::rolling::{Builder, Rotation};
use tracing_subscriber::fmt::writer::MakeWriterExt;

const DAYS_KEPT: usize = 30;
const LINES_BUFFERED: usize = 1000;

/// Libraries remark on things that nobody can act on.
fn matters(message: &tracing::Metadata) -> bool {
    message.target().starts_with(env!("CARGO_CRATE_NAME")) || *message.level() == tracing::Level::ERROR
}

/// To standard error, unless they go somewhere already. A closed one is no reason to stop.
pub fn to_terminal() {
    _ = tracing_subscriber::fmt()
        .with_writer(std::io::stderr.with_filter(matters))
        .without_time()
        .with_target(false)
        .log_internal_errors(false)
        .try_init();
}

/// Also to a file for each day, written off the frame's thread, for as long as the guard is kept.
pub fn to_folder(folder: &Path) -> Option<WorkerGuard> {
    let files = Builder::new().rotation(Rotation::DAILY).filename_suffix("log").max_log_files(DAYS_KEPT);
    match std::fs::create_dir_all(folder).map_err(anyhow::Error::from).and_then(|()| Ok(files.build(folder)?)) {
        Ok(files) => {
            let (writer, guard) = NonBlockingBuilder::default().buffered_lines_limit(LINES_BUFFERED).finish(files);
            _ = tracing_subscriber::fmt()
                .with_writer(std::io::stderr.and(writer).with_filter(matters))
                .with_target(false)
                .log_internal_errors(false)
                .try_init();
            Some(guard)
        }
        Err(error) => {
            to_terminal();
            tracing::warn!("cannot keep logs in {}, and goes on without: {error:#}", folder.display());
            None
        }
    }
}
