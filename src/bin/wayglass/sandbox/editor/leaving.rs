//! Holds back closing the window, or opening another level, while there are unsaved edits.

use bevy::prelude::*;
use bevy::window::WindowCloseRequested;

use super::Editor;
use crate::sandbox::Phase;
use crate::sandbox::opening::OpenLevel;

pub fn plugin(app: &mut App) {
    app.init_resource::<Leaving>().add_systems(Update, leave.after(super::saving::save).in_set(Phase::Act));
}

#[derive(Clone)]
pub enum Departure {
    Quit,
    Open(OpenLevel),
}

/// Where the user wants to go. While there are unsaved edits, it waits for them to be saved or given up.
#[derive(Resource, Default)]
pub struct Leaving {
    pub to: Option<Departure>,
    pub gives_up_edits: bool,
}

fn leave(
    mut closings: MessageReader<WindowCloseRequested>,
    mut leaving: ResMut<Leaving>,
    editor: Res<Editor>,
    mut levels: MessageWriter<OpenLevel>,
    mut exit: MessageWriter<AppExit>,
) {
    if closings.read().count() > 0 {
        leaving.to = Some(Departure::Quit);
    }
    let may_go = std::mem::take(&mut leaving.gives_up_edits) || !editor.has_unsaved_edits();
    match leaving.to.take_if(|_| may_go) {
        Some(Departure::Quit) => _ = exit.write(AppExit::Success),
        Some(Departure::Open(request)) => _ = levels.write(request),
        None => {}
    }
}
