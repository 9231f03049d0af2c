//! Lets the window and browser tests see what a user sees, by describing each frame in JSON.

use bevy::diagnostic::FrameCount;
use serde_json::{Value, json};
use wayglass::Diagnosis;

use crate::sandbox::bake::{BakeStages, LevelDiagnosis};
use crate::sandbox::compare::{Comparison, OtherGoals, Pins, ReachView};
use crate::sandbox::editor::RebakedTiles;
use crate::sandbox::levels::{CurrentLevel, EditStatus, LeaveRequest, LevelLoader};
use crate::sandbox::npcs::Npc;
use crate::sandbox::prelude::*;
use crate::sandbox::replay::Replay;
use crate::sandbox::study::StudyRunner;
use crate::sandbox::tour::Tour;
use crate::sandbox::view::{Cutaway, RejectedFloor, ShownOverlays};
use crate::sandbox::why::{CheckResults, FloorChanges, LevelSurvey, WayView};

pub fn describe(world: &mut World) -> Option<Value> {
    let controls = egui_context(world).map(|context| take_control_positions(&context)).unwrap_or_default();
    let mut npcs = world.query::<(Entity, &Npc, &Transform, Option<&Goal>, &AgentProgress)>();
    let (camera, eye) = world.query::<(&Camera, &GlobalTransform)>().single(world).ok()?;
    let to_pixel = |point: Vec3| json!(camera.world_to_viewport(eye, point).ok().map(|pixel| pixel.to_array()));
    let npcs = npcs.iter(world).map(|(entity, npc, transform, goal, progress)| {
        let description = json!({
            "position": transform.translation.to_array(),
            "pixel": to_pixel(transform.translation + Vec3::Y),
            "state": format!("{:?}", progress.state()),
            "algorithm": progress.path().map(|path| path.algorithm.name()),
            "errand": goal.map(|goal| goal.0.to_array()),
            "stops": npc.routine.points().len(),
            "selected": world.resource::<Selection>().npcs.contains(&entity),
        });
        (npc.name.clone(), description)
    });
    let (level, pathfinder) = (&world.resource::<CurrentLevel>().level, world.resource::<Pathfinder>());
    let (diagnosis, replay) = (world.resource::<LevelDiagnosis>(), world.resource::<Replay>());
    let pin = |pin: Vec3| json!({"position": pin.to_array(), "pixel": to_pixel(pin)});
    let traces = replay.traces.iter().map(|trace| json!({"name": trace.path.algorithm, "steps": trace.steps()}));
    let study = world.resource::<StudyRunner>().finished.as_ref().map(|finished| &finished.report);
    let overlays = OverlayKind::all().filter(|&kind| world.resource::<ShownOverlays>().has(kind));
    Some(json!({
        "frame": world.resource::<FrameCount>().0,
        "level": level.name,
        "failure": world.resource::<LevelLoader>().failure,
        "dialog": world.resource::<InputOwner>().is_dialog_open,
        "remedies": diagnosis.is_ready().then(|| diagnosis.problems.iter().map(Diagnosis::remedy).collect::<Value>()),
        "rejected": world.resource::<RejectedFloor>().patches.len(),
        "area": pathfinder.world().area(),
        "tiles": pathfinder.world().tile_count(),
        "tab": world.resource::<Tab>(),
        "algorithm": pathfinder.algorithm(),
        "ends": world.resource::<Pins>().0.map(|pins| pins.map(pin)),
        "comparison": world.resource::<Comparison>().results.value.as_ref().map(|(_, report)| report),
        "other_goals": world.resource::<OtherGoals>().0.iter().copied().map(pin).collect::<Value>(),
        "reach": world.resource::<ReachView>().polygon_count(),
        "replay": {
            "step": replay.step(),
            "lanes": traces.collect::<Value>(),
            "hovered": replay.hovered.map(|(_, node)| [node.g, node.h]),
        },
        "study": study.map(|report| report.algorithms.iter().map(|row| row.found).collect::<Value>()),
        "why": {
            "verdict": world.resource::<LevelSurvey>().verdict.map(|verdict| verdict.to_string()),
            "breaks": world.resource::<WayView>().breaks().iter().map(ToString::to_string).collect::<Value>(),
            "checks": world.resource::<CheckResults>().all().iter().map(|own| own.1.has_passed).collect::<Value>(),
            "changes": world.resource::<FloorChanges>().shown.as_ref().map(|shown| shown.square_metres),
        },
        "tour": world.resource::<Tour>().step,
        "stages": world.resource::<BakeStages>().all().len(),
        "baked": *world.resource::<BakeState>() == BakeState::Ready,
        "progress": if let BakeState::Baking(done) = world.resource::<BakeState>() { Some(done) } else { None },
        "cells": pathfinder.world().nodes().len(),
        "links": pathfinder.world().links().len(),
        "quality": world.resource::<Quality>(),
        "camera": eye.translation().to_array(),
        "cut": world.resource::<Cutaway>().0,
        "edits": {
            "objects": level.objects.len(),
            "props": level.obstacles.len(),
            "platforms": pathfinder.world().platforms().len(),
            "doors": level.doors.iter().map(|door| door.is_open).collect::<Value>(),
            "zones": level.zones.len(),
            "links": level.links.len(),
            "unsaved": world.resource::<EditStatus>().has_unsaved_edits,
            "asking": world.resource::<LeaveRequest>().action.is_some(),
            "tiles": world.resource::<RebakedTiles>().count,
        },
        "seconds": world.resource::<Time<Virtual>>().elapsed_secs(),
        "notice": world.resource::<Notice>().text,
        "overlays": overlays.map(OverlayKind::name).collect::<Value>(),
        "npcs": npcs.collect::<Value>(),
        "places": level.places.iter().map(|(name, &place)| (name.clone(), to_pixel(place))).collect::<Value>(),
        "controls": controls.into_iter().map(|(name, at)| (name, json!([at.x, at.y]))).collect::<Value>(),
    }))
}
