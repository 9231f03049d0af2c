//! Lets the window tests see what a user sees. If `WAYGLASS_STATE_FILE` is set, each frame is described there in JSON.

use std::path::PathBuf;

use bevy::diagnostic::FrameCount;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use serde_json::{Value, json};
use wayglass::plugin::{AgentProgress, BakeState, Goal};
use wayglass::{Diagnosis, Pathfinder};

use super::Stage;
use super::advice::Advice;
use super::cutaway::Cutaway;
use super::editor::{Editor, Leaving};
use super::flashes::Flashes;
use super::lab::Tab;
use super::lab::{Comparison, Ends, Replay, Stages, StudyBench};
use super::layers::{Layer, Shown};
use super::notice::Notice;
use super::npcs::Npc;
use super::opening::Opening;
use super::panels::{Dialog, Landmarks};
use super::quality::Quality;
use super::rejected::Rejected;
use super::selection::Selection;

pub fn plugin(app: &mut App) {
    if let Some(path) = std::env::var_os("WAYGLASS_STATE_FILE").map(PathBuf::from) {
        app.add_systems(Last, move |state: State| {
            // It need only be whole, and not safe on the disk, which would take too long for each frame.
            let partial = path.with_added_extension("partial");
            if let Err(error) =
                std::fs::write(&partial, state.describe().to_string()).and_then(|()| std::fs::rename(&partial, &path))
            {
                warn_once!("{error}");
            }
        });
    }
}

#[derive(SystemParam)]
struct State<'w, 's> {
    frame: Res<'w, FrameCount>,
    bake: Res<'w, BakeState>,
    pathfinder: Res<'w, Pathfinder>,
    shown: Res<'w, Shown>,
    tab: Res<'w, Tab>,
    advice: Res<'w, Advice>,
    rejected: Res<'w, Rejected>,
    opening: Res<'w, Opening>,
    dialog: Res<'w, Dialog>,
    stage: Res<'w, Stage>,
    selection: Res<'w, Selection>,
    notice: Res<'w, Notice>,
    landmarks: Res<'w, Landmarks>,
    ends: Res<'w, Ends>,
    comparison: Res<'w, Comparison>,
    replay: Res<'w, Replay>,
    study: Res<'w, StudyBench>,
    stages: Res<'w, Stages>,
    quality: Res<'w, Quality>,
    cutaway: Res<'w, Cutaway>,
    time: Res<'w, Time<Virtual>>,
    camera: Single<'w, 's, (&'static Camera, &'static GlobalTransform)>,
    npcs: Query<'w, 's, (Entity, &'static Npc, &'static Transform, Option<&'static Goal>, &'static AgentProgress)>,
    editor: Res<'w, Editor>,
    leaving: Res<'w, Leaving>,
    flashes: Res<'w, Flashes>,
}

impl State<'_, '_> {
    fn describe(&self) -> Value {
        let (camera, eye) = *self.camera;
        let on_screen = |point: Vec3| camera.world_to_viewport(eye, point).ok().map(|pixel| pixel.to_array());
        let npcs = self.npcs.iter().map(|(entity, npc, transform, errand, progress)| {
            let description = json!({
                "position": transform.translation.to_array(),
                "pixel": on_screen(transform.translation + Vec3::Y),
                "state": format!("{:?}", progress.state()),
                "algorithm": progress.path().map(|path| path.algorithm.name()),
                "errand": errand.map(|goal| goal.0.to_array()),
                "stops": npc.routine.points().len(),
                "selected": self.selection.npcs.contains(&entity),
            });
            (npc.name.clone(), description)
        });
        let level = &self.stage.level;
        let shown = Layer::all().filter(|&layer| self.shown.has(layer));
        json!({
            "frame": self.frame.0,
            "level": self.stage.level.name,
            "failure": self.opening.failure,
            "dialog": self.dialog.0.is_some(),
            "remedies": self.advice.is_ready().then(|| self.advice.diagnoses.iter().map(Diagnosis::remedy).collect::<Value>()),
            "rejected": self.rejected.patches.len(),
            "area": self.pathfinder.world().area(),
            "tab": *self.tab,
            "algorithm": self.pathfinder.algorithm(),
            "ends": self.ends.0.map(|ends| ends.map(|end| json!({"position": end.to_array(), "pixel": on_screen(end)}))),
            "comparison": self.comparison.report,
            "replay": {
                "step": self.replay.step(),
                "lanes": self.replay.lanes.iter().map(|lane| json!({"name": lane.path.algorithm, "steps": lane.steps()})).collect::<Value>(),
                "hovered": self.replay.hovered.map(|(_, node)| [node.g, node.h]),
            },
            "study": self.study.report.as_ref().map(|report| report.algorithms.iter().map(|figures| figures.found).collect::<Value>()),
            "stages": self.stages.all.len(),
            "baked": *self.bake == BakeState::Ready,
            "cells": self.pathfinder.world().nodes().len(),
            "quality": format!("{:?}", *self.quality),
            "camera": eye.translation().to_array(),
            "cut": self.cutaway.0,
            "edits": {
                "objects": level.objects.len(),
                "doors": level.doors.iter().map(|door| door.is_open).collect::<Value>(),
                "zones": level.zones.len(),
                "links": level.links.len(),
                "unsaved": self.editor.has_unsaved_edits(),
                "asking": self.leaving.to.is_some(),
                "tiles": self.flashes.latest,
            },
            "seconds": self.time.elapsed_secs(),
            "notice": self.notice.text,
            "overlays": shown.map(Layer::name).collect::<Value>(),
            "npcs": npcs.collect::<Value>(),
            "places": self.stage.level.places.iter().map(|(name, &place)| (name.clone(), json!(on_screen(place)))).collect::<Value>(),
            "controls": self.landmarks.0.iter().map(|(name, at)| (*name, json!([at.x, at.y]))).collect::<Value>(),
        })
    }
}
