//! Saves the game to a file in the working folder, and loads it.

use avian3d::prelude::*;
use bevy::ecs::entity::{EntityHashMap, MapEntities};
use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayglass::prelude::*;

use crate::guards::Guard;
use crate::levels::{LEVELS, SpawnLevel};
use crate::lift::Lift;
use crate::screens::{Phase, Stage, start_level};

const FILE: &str = "stealth-save.ron";

/// Names something that is saved, by where the level first puts it.
#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct SaveSlot(Vec3);

impl SaveSlot {
    pub fn at(start: Vec3) -> Self {
        Self(start)
    }
}

#[derive(Resource, Serialize, Deserialize)]
struct Save {
    level: usize,
    things: Vec<Thing>,
    agents: SavedAgents,
}

#[derive(Serialize, Deserialize)]
struct Thing {
    slot: SaveSlot,
    entity: u64,
    pose: (Vec3, Quat),
    velocity: Option<Vec3>,
    guard: Option<Guard>,
    lift: Option<Lift>,
    is_open: Option<bool>,
}

pub fn plugin(app: &mut App) {
    let report = |In(result): In<Result>| result.unwrap_or_else(|error| error!("{FILE}: {error}"));
    let can_save = in_state(Phase::Playing).or_else(in_state(Phase::Paused));
    app.add_systems(Update, save.pipe(report).run_if(input_just_pressed(KeyCode::F5)).run_if(can_save))
        .add_systems(Update, load.pipe(report).run_if(input_just_pressed(KeyCode::F9)));
    for level in 0..LEVELS {
        app.add_systems(OnEnter(Stage::Level(level)), restore.pipe(report).after(SpawnLevel));
    }
}

fn save(things: Query<EntityRef, With<SaveSlot>>, stage: Res<State<Stage>>, world: &World) -> Result {
    let Stage::Level(level) = *stage.get() else { return Ok(()) };
    let thing = |own: EntityRef| {
        Some(Thing {
            slot: *own.get()?,
            entity: own.id().to_bits(),
            pose: own.get::<Transform>().map(|transform| (transform.translation, transform.rotation))?,
            velocity: own.get::<LinearVelocity>().map(|velocity| velocity.0),
            guard: own.get().copied(),
            lift: own.get().copied(),
            is_open: own.get::<NavDoor>().map(|door| door.is_open),
        })
    };
    let save = Save { level, things: things.iter().filter_map(thing).collect(), agents: SavedAgents::capture(world) };
    std::fs::write(FILE, ron::to_string(&save)?)?;
    info!("saved");
    Ok(())
}

fn load(mut commands: Commands) -> Result {
    let save: Save = ron::from_str(&std::fs::read_to_string(FILE)?)?;
    start_level(save.level.min(LEVELS - 1), &mut commands);
    commands.insert_resource(save);
    Ok(())
}

/// Puts the things of a level that has just been spawned back as they were saved.
fn restore(save: Option<Res<Save>>, slots: Query<(Entity, &SaveSlot)>, mut commands: Commands) -> Result {
    let Some(save) = save else { return Ok(()) };
    commands.remove_resource::<Save>();
    let mut new_for_old = EntityHashMap::new();
    for thing in &save.things {
        let (entity, _) = slots.iter().find(|(_, slot)| **slot == thing.slot).ok_or("it does not fit the level")?;
        new_for_old.insert(Entity::try_from_bits(thing.entity).ok_or("it is damaged")?, entity);
        let mut entity = commands.entity(entity);
        entity.insert(Transform::from_translation(thing.pose.0).with_rotation(thing.pose.1));
        thing.velocity.map(|velocity| entity.insert(LinearVelocity(velocity)));
        thing.guard.map(|guard| entity.insert(guard));
        thing.lift.map(|lift| entity.insert(lift));
        thing.is_open.map(|is_open| entity.insert(NavDoor { is_open }));
    }
    let mut agents = save.agents.clone();
    agents.map_entities(&mut new_for_old);
    Ok(agents.restore(&mut commands)?)
}
