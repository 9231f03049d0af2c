//! Saving the scene.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use wayglass::BakeSettings;
use wayglass::level::Edit;

use super::Editor;
use crate::cli::{Failure, has_extension, write_atomically};
use crate::sandbox::notice::Notice;
use crate::sandbox::pointer::{is_control_down, world_has_keys};
use crate::sandbox::watching::Watch;
use crate::sandbox::{Phase, Stage};

pub fn plugin(app: &mut App) {
    app.init_resource::<Saving>().add_systems(
        Update,
        (
            choose_file.in_set(Phase::Populate),
            save_by_keys.run_if(world_has_keys).in_set(Phase::Input),
            save.after(super::serve).in_set(Phase::Act),
        ),
    );
}

#[derive(Resource, Default)]
pub struct Saving {
    pub file: String,
    pub is_asked_for: bool,
    /// The text that was last saved.
    written: Option<String>,
}

fn choose_file(stage: Res<Stage>, mut saving: ResMut<Saving>) {
    let file =
        if has_extension(&stage.source, "ron") { stage.source.clone() } else { stage.source.with_extension("ron") };
    *saving = Saving { file: file.to_string_lossy().into_owned(), ..default() };
}

fn save_by_keys(keys: Res<ButtonInput<KeyCode>>, mut saving: ResMut<Saving>) {
    saving.is_asked_for |= keys.just_pressed(KeyCode::KeyS) && is_control_down(&keys);
}

pub(super) fn save(
    mut saving: ResMut<Saving>,
    mut editor: ResMut<Editor>,
    settings: Res<BakeSettings>,
    mut watch: ResMut<Watch>,
    mut notice: ResMut<Notice>,
) {
    if !std::mem::take(&mut saving.is_asked_for) {
        return;
    }
    let path = PathBuf::from(saving.file.trim());
    // Anything else in the file is not ours to lose: comments, a layout, or what another program has changed since.
    let known = [saving.written.clone(), editor.saved.as_ref().map(|draft| draft.to_ron(folder(&path)))];
    let saved = text(&editor, &settings, &path).and_then(|text| {
        let copy = keep_copy(&path, &known)?;
        write_atomically(&path, text.as_bytes()).map(|()| (text, copy))
    });
    match saved {
        Ok((text, copy)) => {
            let kept = copy.map(|copy| format!(" What was there is kept as {}.", copy.display()));
            notice.say(format!("Saved {}.{}", path.display(), kept.unwrap_or_default()));
            (editor.saved, saving.written) = (editor.draft.clone().ok(), Some(text));
            watch.accept(&path);
        }
        Err(error) => notice.complain(format!("Not saved: {error}."), None),
    }
}

fn folder(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

fn text(editor: &Editor, settings: &BakeSettings, path: &Path) -> Result<String, Failure> {
    let mut draft = editor.draft.clone()?;
    if !has_extension(path, "ron") {
        return Err(format!("{}: a scene's name must end in .ron", path.display()).into());
    }
    draft.apply(Edit::SetSettings(*settings))?;
    Ok(draft.to_ron(folder(path)))
}

/// Copies a file that is about to be replaced, unless it holds one of the `known` texts. Returns the copy's name.
fn keep_copy(path: &Path, known: &[Option<String>]) -> Result<Option<PathBuf>, Failure> {
    if !path.is_file() || std::fs::read_to_string(path).is_ok_and(|text| known.contains(&Some(text))) {
        return Ok(None);
    }
    let mut names = (1..)
        .map(|number| path.with_added_extension(if number == 1 { "bak".to_owned() } else { format!("{number}.bak") }));
    let copy = names.find(|name| !name.exists());
    if let Some(copy) = &copy {
        std::fs::copy(path, copy).map_err(|error| format!("{}: cannot be written: {error}", copy.display()))?;
    }
    Ok(copy)
}
