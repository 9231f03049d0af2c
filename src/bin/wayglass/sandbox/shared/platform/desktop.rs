//! Files, preferences and the clipboard on a desktop.

use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_egui::egui;
use egui_file_dialog::{DialogState, FileDialog, Filter};

pub use crate::cli::write_atomically as save;
use crate::cli::{Failure, unwritable};

/// The most bytes of preferences that are read. A real file has a few hundred.
const MAX_PREFERENCES_BYTES: u64 = 1 << 20;

/// Saves in the working folder, under a numbered name that no file has yet.
pub fn save_new(stem: &str, extension: &str, contents: &[u8]) -> Result<PathBuf, Failure> {
    let mut names = (1..u32::MAX).map(|number| PathBuf::from(format!("{stem}-{number}.{extension}")));
    let path = std::path::absolute(names.find(|path| !path.exists()).ok_or("every name is taken")?)?;
    let saved = std::fs::File::create_new(&path).and_then(|mut file| file.write_all(contents));
    saved.map_err(|error| unwritable(&path, &error)).map(|()| path)
}

pub fn preferences_path() -> Option<PathBuf> {
    Some(directories::ProjectDirs::from("", "", "wayglass")?.config_dir().join("sandbox.json"))
}

/// Returns `None` if none have been saved.
pub fn read_preferences(path: &Path) -> Result<Option<String>, Failure> {
    match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        // Reading a pipe might never end.
        Ok(metadata) if !metadata.is_file() => return Err("it is not a file".into()),
        _ => {}
    }
    Ok(Some(std::io::read_to_string(std::fs::File::open(path)?.take(MAX_PREFERENCES_BYTES))?))
}

pub fn write_preferences(path: &Path, text: &str) -> Result<(), Failure> {
    path.parent().map(std::fs::create_dir_all).transpose()?;
    save(path, text.as_bytes())
}

/// On X11, what was copied lasts only as long as this does.
#[derive(Resource, Default)]
pub struct SystemClipboard(Option<arboard::Clipboard>);

impl SystemClipboard {
    pub fn copy(&mut self, text: &str) -> Result<(), Failure> {
        let own = self.0.take().map_or_else(arboard::Clipboard::new, Ok)?;
        Ok(self.0.insert(own).set_text(text)?)
    }
}

/// The dialog for choosing a level, while it is open.
#[derive(Resource, Default)]
pub struct FileChooser(Option<FileDialog>);

impl FileChooser {
    /// The dialog starts in the open file's folder, or else in the working folder.
    pub fn open(&mut self, context: &egui::Context, open_file: &Path, is_level: fn(&Path) -> bool) {
        let file = std::path::absolute(open_file).unwrap_or_default();
        let max_size = context.content_rect().size() - egui::vec2(40.0, 80.0);
        let dialog = FileDialog::new()
            .title("Open a level")
            .initial_directory(file.parent().unwrap_or(&file).to_owned())
            .add_file_filter("Levels", Filter::new(is_level))
            .default_file_filter("Levels")
            .show_new_folder_button(false)
            .anchor(egui::Align2::CENTER_CENTER, egui::Vec2::ZERO)
            .default_size(max_size.min(egui::vec2(680.0, 400.0)))
            .max_size(max_size);
        if self.0.is_none() {
            self.0.insert(dialog).pick_file();
        }
    }

    /// Draws the dialog, and returns the file once one is chosen.
    pub fn show(&mut self, context: &egui::Context) -> Option<PathBuf> {
        let dialog = self.0.as_mut()?;
        dialog.update(context);
        let chosen = dialog.take_picked();
        self.0.take_if(|dialog| *dialog.state() != DialogState::Open);
        chosen
    }

    pub fn is_open(&self) -> bool {
        self.0.is_some()
    }
}

/// Where the window tests read the sandbox's state, if they have asked for it.
pub fn state_reader() -> Option<impl Fn(&str) + Send + Sync> {
    let path = PathBuf::from(std::env::var_os("WAYGLASS_STATE_FILE")?);
    // A reader must never see half a file, but syncing it to the disk in every frame would take too long.
    let partial = path.with_added_extension("partial");
    Some(move |state: &str| {
        let written = std::fs::write(&partial, state).and_then(|()| std::fs::rename(&partial, &path));
        written.unwrap_or_else(|error| warn_once!("{error}"));
    })
}
