//! Files, preferences and the clipboard in a browser. `web/page.js` does the browser's side.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_egui::egui;

use crate::cli::Failure;

/// The functions of `web/page.js`.
pub mod page {
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen(raw_module = "./page.js")]
    extern "C" {
        pub fn address() -> String;
        #[wasm_bindgen(js_name = setFragment)]
        pub fn set_fragment(fragment: &str);
        #[wasm_bindgen(js_name = showSandbox)]
        pub fn show_sandbox();
        #[wasm_bindgen(js_name = setTitle)]
        pub fn set_title(title: &str);
        #[wasm_bindgen(js_name = setUnsaved)]
        pub fn set_unsaved(has_unsaved_edits: bool);
        pub fn download(name: &str, contents: &[u8]);
        pub fn copy(text: &str);
        pub fn recall(key: &str) -> Option<String>;
        pub fn remember(key: &str, text: &str) -> bool;
        #[wasm_bindgen(js_name = chooseFiles)]
        pub fn choose_files();
        #[wasm_bindgen(js_name = takeFile)]
        pub fn take_file() -> Option<GivenFile>;
        #[wasm_bindgen(js_name = isTested)]
        pub fn is_tested() -> bool;
        #[wasm_bindgen(js_name = publishState)]
        pub fn publish_state(state: &str);

        /// A file that was dropped or chosen.
        pub type GivenFile;
        #[wasm_bindgen(method, getter)]
        pub fn name(file: &GivenFile) -> String;
        #[wasm_bindgen(method, getter)]
        pub fn contents(file: &GivenFile) -> Vec<u8>;
    }
}

/// Downloads a file. The page can also open it again, until it is closed.
pub fn save(path: &Path, contents: &[u8]) -> Result<(), Failure> {
    page::download(&path.file_name().ok_or("the file needs a name")?.to_string_lossy(), contents);
    wayglass::level::provide_file(path, contents.to_vec());
    Ok(())
}

/// The browser numbers a download whose name is taken.
pub fn save_new(stem: &str, extension: &str, contents: &[u8]) -> Result<PathBuf, Failure> {
    let name = format!("{stem}.{extension}");
    page::download(&name, contents);
    Ok(name.into())
}

/// It is a key of the browser's local storage.
pub fn preferences_path() -> Option<PathBuf> {
    Some("wayglass/sandbox.json".into())
}

pub fn read_preferences(path: &Path) -> Result<Option<String>, Failure> {
    Ok(page::recall(&path.to_string_lossy()))
}

pub fn write_preferences(path: &Path, text: &str) -> Result<(), Failure> {
    Ok(page::remember(&path.to_string_lossy(), text).then_some(()).ok_or("the browser refuses to store them")?)
}

#[derive(Resource, Default)]
pub struct SystemClipboard;

impl SystemClipboard {
    /// If the browser refuses, the page shows the text for the user to copy.
    pub fn copy(&mut self, text: &str) -> Result<(), Failure> {
        page::copy(text);
        Ok(())
    }
}

/// The browser's own dialog. What is chosen there arrives as if it had been dropped.
#[derive(Resource, Default)]
pub struct FileChooser;

impl FileChooser {
    pub fn open(&mut self, _: &egui::Context, _: &Path, _: fn(&Path) -> bool) {
        page::choose_files();
    }

    pub fn show(&mut self, _: &egui::Context) -> Option<PathBuf> {
        None
    }

    pub fn is_open(&self) -> bool {
        false
    }
}

/// Where the browser tests read the sandbox's state, if they have asked for it.
pub fn state_reader() -> Option<impl Fn(&str) + Send + Sync> {
    page::is_tested().then_some(page::publish_state)
}
