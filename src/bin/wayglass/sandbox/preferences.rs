//! Overlay and panel choices, which are kept in the user's config folder from one run to the next.

use std::collections::BTreeMap;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::lab::{Chosen, Tab};
use super::quality::Quality;
use super::{Launch, Phase};
use crate::cli::{Failure, write_atomically};

pub fn plugin(app: &mut App) {
    let launch = app.world().resource::<Launch>();
    // A measurement must not depend on who runs it, and a picture that a script takes must not open on the study.
    let folders = directories::ProjectDirs::from("", "", "wayglass").filter(|_| launch.time_frames.is_none());
    let (preferences, file) =
        folders.map(|folders| load(folders.config_dir().join("sandbox.json"))).unwrap_or_default();
    let tab = launch.tab.or(preferences.tab.filter(|_| launch.is_attended())).unwrap_or_default();
    if let Some(file) = file.filter(|_| launch.is_attended()) {
        app.insert_resource(Store { file, saved: preferences.clone() })
            .add_systems(Update, (note, save).chain().in_set(Phase::Show));
    }
    if let Some(names) = &preferences.compared {
        app.insert_resource(Chosen(names.iter().filter_map(|name| name.parse().ok()).collect()));
    }
    app.insert_resource(tab).insert_resource(preferences);
}

const VERSION: u64 = 1;

/// No more of a file than this is read.
const MOST_BYTES: u64 = 1 << 20;

/// Only what the user has chosen is here. The rest follows the scene and the defaults.
#[derive(Resource, Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Preferences {
    /// By name, whether each is on.
    pub overlays: BTreeMap<String, bool>,
    /// By tab and title, whether each section of the panel is open.
    pub sections: BTreeMap<String, bool>,
    pub quality: Option<Quality>,
    tab: Option<Tab>,
    /// The names of the lab's algorithms.
    compared: Option<Vec<String>>,
}

#[derive(Resource)]
struct Store {
    file: PathBuf,
    saved: Preferences,
}

/// The preferences, and the file unless it is a later release's, which must be left alone.
fn load(file: PathBuf) -> (Preferences, Option<PathBuf>) {
    match read(&file) {
        Ok(Some(preferences)) => (preferences, Some(file)),
        Ok(None) => {
            warn!("{} is from a later release, so your choices are neither restored nor kept", file.display());
            default()
        }
        Err(error) => {
            warn!("{} is ignored: {error}", file.display());
            (default(), Some(file))
        }
    }
}

/// `None` for a later version.
fn read(file: &Path) -> Result<Option<Preferences>, Failure> {
    match file.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Some(default())),
        // A pipe might never end.
        Ok(metadata) if !metadata.is_file() => return Err("it is not a file".into()),
        _ => {}
    }
    let mut text = String::new();
    std::fs::File::open(file)?.take(MOST_BYTES).read_to_string(&mut text)?;
    let json: serde_json::Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
    let version = json["version"].as_u64().ok_or("it has no version")?;
    Ok((version <= VERSION).then(|| serde_json::from_value(json)).transpose()?)
}

fn write(file: &Path, preferences: &Preferences) -> Result<(), Failure> {
    let mut json = serde_json::to_value(preferences)?;
    json["version"] = VERSION.into();
    file.parent().map(std::fs::create_dir_all).transpose()?;
    write_atomically(file, format!("{json:#}\n").as_bytes())
}

/// What a flag or a default chose at the start is not the user's choice.
fn note(tab: Res<Tab>, quality: Res<Quality>, chosen: Res<Chosen>, mut preferences: ResMut<Preferences>) {
    if tab.is_changed() && !tab.is_added() {
        preferences.tab = Some(*tab);
    }
    if quality.is_changed() && !quality.is_added() {
        preferences.quality = Some(*quality);
    }
    if chosen.is_changed() && !chosen.is_added() {
        preferences.compared = Some(chosen.0.iter().map(ToString::to_string).collect());
    }
}

fn save(preferences: Res<Preferences>, mut store: ResMut<Store>) {
    if *preferences != store.saved {
        store.saved = preferences.clone();
        write(&store.file, &preferences).unwrap_or_else(|error| warn_once!("your choices are not kept: {error}"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load_text(name: &str, text: &[u8]) -> (Preferences, Option<PathBuf>) {
        let file = std::env::temp_dir().join(format!("wayglass-{}-{name}.json", std::process::id()));
        std::fs::write(&file, text).unwrap();
        let loaded = load(file.clone());
        std::fs::remove_file(file).unwrap();
        loaded
    }

    #[test]
    fn a_file_of_the_first_version_is_read() {
        let (preferences, _) = load_text("first", br#"{"version": 1, "tab": "Bake", "overlays": {"mesh": true}}"#);
        assert!(preferences.tab == Some(Tab::Bake) && preferences.overlays["mesh"]);
    }

    #[test]
    fn a_corrupt_file_gives_the_defaults_and_may_be_replaced() {
        for text in [&b""[..], b"[1]", b"\xff\xfe\0", b"{\"version\": 1, \"over", b"{\"version\": 1, \"tab\": 7}"] {
            let (preferences, file) = load_text("corrupt", text);
            assert!(preferences == Preferences::default() && file.is_some(), "{text:?}");
        }
    }

    #[test]
    fn a_later_releases_file_is_never_written() {
        assert_eq!(load_text("later", br#"{"version": 2, "tab": "Bake"}"#), (Preferences::default(), None));
    }
}
