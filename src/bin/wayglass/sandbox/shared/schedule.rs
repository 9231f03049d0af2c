//! The order of the sandbox's systems within a frame, and small helpers for writing systems.

use bevy::ecs::component::Mutable;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy_egui::{EguiContext, EguiPrimaryContextPass, PrimaryEguiContext, egui};

/// The sets of `Update`, in the order that they run.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    /// Replaces the current level, once another has been read.
    LoadLevel,
    /// Sets each feature up for a new level. It runs only in that frame, and not after an edit or a reload.
    SetUpLevel,
    /// Decides whether the panels or the world get the pointer and the keys.
    RouteInput,
    /// Turns keys and clicks into messages.
    Input,
    /// Carries out the messages, and starts and collects background jobs.
    Act,
    /// Makes the entities match the level. It runs only when the level is new, edited or reloaded.
    SyncLevel,
    /// Updates meshes, gizmos and animations.
    Draw,
}

/// The sets of egui's pass, in the order that they run.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UiPhase {
    Style,
    /// The side panel and the bottom panel, which decide how much of the window is left to the world.
    Panels,
    /// Cards and labels that float over the world.
    Cards,
    Dialogs,
}

pub fn configure(app: &mut App) {
    use {Phase::*, UiPhase::*};
    app.configure_sets(Update, (LoadLevel, SetUpLevel, RouteInput, Input, Act, SyncLevel, Draw).chain());
    app.configure_sets(EguiPrimaryContextPass, (Style, Panels, Cards, Dialogs).chain());
    // These systems are so short that handing them to other threads costs more than it saves.
    let use_one_thread = |schedule: &mut Schedule| _ = schedule.set_executor(SingleThreadedExecutor::new());
    app.edit_schedule(Update, use_one_thread).edit_schedule(EguiPrimaryContextPass, use_one_thread);
}

/// A system that puts a resource back to its default.
pub fn reset<R: Resource<Mutability = Mutable> + Default>(mut resource: ResMut<R>) {
    *resource = default();
}

pub trait LevelResources {
    /// Adds a resource that goes back to its default whenever a level is opened.
    fn init_level_resource<R: Resource<Mutability = Mutable> + Default>(&mut self) -> &mut Self;
}

impl LevelResources for App {
    fn init_level_resource<R: Resource<Mutability = Mutable> + Default>(&mut self) -> &mut Self {
        self.init_resource::<R>().add_systems(Update, reset::<R>.in_set(Phase::SetUpLevel))
    }
}

/// egui's context, for a system that has the whole world and so cannot take `EguiContexts`.
pub fn egui_context(world: &mut World) -> Option<egui::Context> {
    let mut contexts = world.query_filtered::<&mut EguiContext, With<PrimaryEguiContext>>();
    Some(contexts.single_mut(world).ok()?.get_mut().clone())
}

/// The seconds since the last frame, capped so that one slow frame does not skip a short animation.
pub fn capped_delta(time: &Time<Real>) -> f32 {
    const MAX_SECONDS: f32 = 0.1;
    time.delta_secs().min(MAX_SECONDS)
}
