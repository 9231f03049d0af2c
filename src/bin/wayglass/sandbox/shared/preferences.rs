//! The user's choices of overlays and panels, which are kept from one run to the next.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::launch::{Launch, Quality};
use super::platform;
use super::tab::Tab;
use crate::cli::Failure;

/// The version of the file's format.
const VERSION: u64 = 1;

/// Holds only what the user has chosen in the window, and never what a flag, a scene or a default chose.
///
/// The fields' names are the file's keys.
#[derive(Resource, Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Preferences {
    /// Whether each overlay is on, by its name.
    pub overlays: BTreeMap<String, bool>,
    /// Whether each section of the side panel is open, by its tab and title.
    pub sections: BTreeMap<String, bool>,
    pub quality: Option<Quality>,
    pub tab: Option<Tab>,
    /// The names of the algorithms that are compared and studied.
    pub compared: Option<Vec<String>>,
    pub has_seen_tour: bool,
}

#[derive(Resource)]
pub struct PreferencesFile {
    path: PathBuf,
    saved: Preferences,
}

/// Returns the preferences, and the file to save them to if this run may do so.
pub fn load_for(launch: &Launch) -> (Preferences, Option<PreferencesFile>) {
    // Frame times must not depend on who measures them.
    let (preferences, path) =
        platform::preferences_path().filter(|_| launch.time_frames.is_none()).map(load).unwrap_or_default();
    let file =
        path.filter(|_| launch.is_interactive()).map(|path| PreferencesFile { path, saved: preferences.clone() });
    (preferences, file)
}

/// Also gives the path back, unless a later release wrote the file, which must then be left alone.
fn load(path: PathBuf) -> (Preferences, Option<PathBuf>) {
    match read(&path) {
        Ok(Some(preferences)) => (preferences, Some(path)),
        Ok(None) => {
            warn!("{} is from a later release, so your choices are neither restored nor kept", path.display());
            default()
        }
        Err(error) => {
            warn!("{} is ignored: {error}", path.display());
            (default(), Some(path))
        }
    }
}

/// Returns `None` for a file of a later version.
fn read(path: &Path) -> Result<Option<Preferences>, Failure> {
    let Some(text) = platform::read_preferences(path)? else { return Ok(Some(default())) };
    let json: serde_json::Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
    let version = json["version"].as_u64().ok_or("it has no version")?;
    Ok((version <= VERSION).then(|| serde_json::from_value(json)).transpose()?)
}

fn write(path: &Path, preferences: &Preferences) -> Result<(), Failure> {
    let mut json = serde_json::to_value(preferences)?;
    json["version"] = VERSION.into();
    platform::write_preferences(path, &format!("{json:#}\n"))
}

pub fn save(preferences: Res<Preferences>, mut file: ResMut<PreferencesFile>) {
    if *preferences != file.saved {
        file.saved = preferences.clone();
        write(&file.path, &preferences).unwrap_or_else(|error| warn_once!("your choices are not kept: {error}"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load_text(text: &[u8]) -> (Preferences, Option<PathBuf>) {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        load(file.path().to_owned())
    }

    #[test]
    fn a_file_of_the_first_version_is_read_whole() {
        let (preferences, _) =
            load(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/version-1-choices.json"));
        let saved = Preferences {
            overlays: [("mesh".into(), true), ("paths".into(), false)].into(),
            sections: [("Bake/Units and axes".into(), true), ("Npcs/Overlays".into(), false)].into(),
            quality: Some(Quality::Low),
            tab: Some(Tab::Bake),
            compared: Some(vec!["grid-astar".into(), "mesh-polyanya".into()]),
            has_seen_tour: false,
        };
        assert_eq!(preferences, saved);
    }

    #[test]
    fn a_corrupt_file_gives_the_defaults_and_may_be_replaced() {
        for text in [&b""[..], b"[1]", b"\xff\xfe\0", b"{\"version\": 1, \"over", b"{\"version\": 1, \"tab\": 7}"] {
            let (preferences, path) = load_text(text);
            assert!(preferences == Preferences::default() && path.is_some(), "{text:?}");
        }
    }

    #[test]
    fn a_later_releases_file_is_never_written() {
        assert_eq!(load_text(br#"{"version": 2, "tab": "Bake"}"#), (Preferences::default(), None));
    }
}
