//! `wayglass merge`

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use wayglass::{ExportFormat, streaming};

use super::bake::{Report, export, format_for};
use super::progress_bar::with_progress_bar;
use super::{Failure, files, output};

#[derive(clap::Args)]
pub struct Merge {
    /// The .wgnav files of bakes with --bounds, which together cover their level
    #[arg(required = true, value_name = "PART.wgnav")]
    parts: Vec<PathBuf>,
    /// Where to save the whole world
    #[arg(short, long, value_name = "WHOLE.wgnav")]
    output: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Merge {
    pub fn run(self) -> Result<ExitCode, Failure> {
        self.parts.iter().try_for_each(|part| files::refuse_to_replace(&self.output, part))?;
        let (format, began) = (format_for(&self.output, &self.parts[0])?, Instant::now());
        let merged = with_progress_bar(|progress| streaming::merge(&self.parts, progress))?;
        let report = Report::new(&merged.world, began.elapsed());
        if format == ExportFormat::Wgnav {
            files::write_atomically(&self.output, &merged.bytes)?;
        } else if let Some(warning) = export(&merged.world, &self.output, &self.parts[0], files::write_atomically)? {
            output::warn(warning);
        }
        output::print(&report, &report, self.json)?;
        Ok(ExitCode::SUCCESS)
    }
}
