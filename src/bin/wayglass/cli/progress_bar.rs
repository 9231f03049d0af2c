//! A progress bar for long work. It appears only on a terminal.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use wayglass::Progress;

const STEPS: u64 = 1000;
const INTERVAL: Duration = Duration::from_millis(100);

pub fn with_progress_bar<T>(work: impl FnOnce(&Progress) -> T) -> T {
    let (progress, (running, ended)) = (&Progress::default(), mpsc::channel::<()>());
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let style =
                ProgressStyle::with_template("{wide_bar} {percent:>3}% {elapsed}").expect("the template is valid");
            let bar = ProgressBar::new(STEPS).with_style(style);
            while ended.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                bar.set_position((progress.fraction() * STEPS as f32) as u64);
            }
            bar.finish_and_clear();
        });
        let _running = running;
        work(progress)
    })
}
