//! Where log messages go.

use std::path::Path;

use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_appender::rolling::{Builder, RollingFileAppender, Rotation};
use tracing_subscriber::fmt::writer::MakeWriterExt;

const DAYS_KEPT: usize = 30;
const LINES_BUFFERED: usize = 1000;

/// Of other crates only errors are logged, because nobody can act on their other messages.
fn is_logged(message: &tracing::Metadata) -> bool {
    message.target().starts_with(env!("CARGO_CRATE_NAME")) || *message.level() == tracing::Level::ERROR
}

/// A kiosk has nobody at its terminal, so a panic's cause goes wherever the log does.
pub fn include_panics() {
    std::panic::set_hook(Box::new(|panic| {
        let version = env!("CARGO_PKG_VERSION");
        tracing::error!("version {version} {panic}\n{}", std::backtrace::Backtrace::capture());
    }));
}

/// Logs to standard error, unless logging is set up already. A closed standard error does not stop the program.
pub fn to_terminal() {
    _ = tracing_subscriber::fmt()
        .with_writer(std::io::stderr.with_filter(is_logged))
        .without_time()
        .with_target(false)
        .log_internal_errors(false)
        .try_init();
}

/// Logs to standard error and to a file for each day, written off the frame's thread, for as long as the guard is kept.
pub fn to_folder(folder: &Path) -> Option<WorkerGuard> {
    match daily_files(folder) {
        Ok(files) => {
            let (writer, guard) = NonBlockingBuilder::default().buffered_lines_limit(LINES_BUFFERED).finish(files);
            _ = tracing_subscriber::fmt()
                .with_writer(std::io::stderr.and(writer).with_filter(is_logged))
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

fn daily_files(folder: &Path) -> anyhow::Result<RollingFileAppender> {
    std::fs::create_dir_all(folder)?;
    let builder = Builder::new().rotation(Rotation::DAILY).filename_suffix("log").max_log_files(DAYS_KEPT);
    Ok(builder.build(folder)?)
}
