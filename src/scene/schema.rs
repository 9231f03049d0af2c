//! The scene file, field for field. `docs/scenes.md` describes it for its authors.
//!
//! Saved scenes must open in every later release: add fields with defaults, and raise [`VERSION`] only together with a
//! migration.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::values::{Cost, Count, Hour, NotNegative, Number, Pair, Positive, Scale, Stop, Triple, checked};
use crate::common::door::Key;
use crate::common::link::LinkKind;
use crate::level_types::{Expectation, Suggestions, UpAxis};

/// The version of the format that this release reads and writes.
pub(super) const VERSION: u32 = 1;

/// A name from the palette, or `#rrggbb`.
pub(super) type Colour = Option<String>;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Declares a struct of the format. The fields after the semicolon may be left out, and are not saved while they have
/// their defaults.
macro_rules! record {
    ($name:ident { $($(#[$doc:meta])* $field:ident: $type:ty),* ; $($(#[$meta:meta])* $optional:ident: $kind:ty),* $(,)? }) => {
        #[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
        #[serde(deny_unknown_fields)]
        pub(super) struct $name {
            $($(#[$doc])* pub(super) $field: $type,)*
            $(#[serde(default, skip_serializing_if = "is_default")] $(#[$meta])* pub(super) $optional: $kind,)*
        }
    };
}

record!(Scene {
    version: u32,
    objects: Vec<Object>;
    name: String,
    settings: Settings,
    palette: BTreeMap<String, String>,
    prefabs: BTreeMap<String, Vec<Object>>,
    obstacles: Vec<Object>,
    doors: Vec<Door>,
    movers: Vec<Mover>,
    costs: BTreeMap<String, Cost>,
    areas: Vec<Zone>,
    places: BTreeMap<String, Triple>,
    clock: Option<Clock>,
    npcs: Vec<Npc>,
    links: Vec<Link>,
    checks: Vec<Check>,
    suggest: Suggestions,
});

record!(Settings {;
    radius: Option<f32>,
    height: Option<f32>,
    step: Option<f32>,
    slope: Option<f32>,
    cell: Option<f32>,
    tile: Option<f32>,
    drop: f32,
    jump: f32,
    jump_up: f32,
    bounds: Option<(Triple, Triple)>,
    two_sided: bool,
    mesh_only: bool,
    min_island: f32,
    keep_from: Vec<Triple>,
    other_sizes: BTreeMap<String, Size>,
});

record!(Size {; radius: Option<f32>, height: Option<f32>, step: Option<f32>, slope: Option<f32> });

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(super) enum Object {
    Ground(Ground),
    Terrain(#[serde(deserialize_with = "checked")] Terrain),
    Continent(Continent),
    Box(Block),
    Roof(Block),
    Cylinder(#[serde(deserialize_with = "checked")] Cylinder),
    Ramp(#[serde(deserialize_with = "checked")] Ramp),
    Stairs(#[serde(deserialize_with = "checked")] Stairs),
    Prism(#[serde(deserialize_with = "checked")] Prism),
    Wall(#[serde(deserialize_with = "checked")] Wall),
    Model(Model),
    Group(Group),
    Prefab(Prefab),
    Row(#[serde(deserialize_with = "checked")] Row),
    Decor(Vec<Object>),
}

/// A pattern that matches every object but `Decor`, and binds the fields that place it: `placed!({ at, turn, .. })`.
macro_rules! placed {
    ($fields:tt) => {
        Object::Ground(schema::Ground $fields)
            | Object::Terrain(schema::Terrain $fields)
            | Object::Continent(schema::Continent $fields)
            | Object::Box(schema::Block $fields)
            | Object::Roof(schema::Block $fields)
            | Object::Cylinder(schema::Cylinder $fields)
            | Object::Ramp(schema::Ramp $fields)
            | Object::Stairs(schema::Stairs $fields)
            | Object::Prism(schema::Prism $fields)
            | Object::Wall(schema::Wall $fields)
            | Object::Model(schema::Model $fields)
            | Object::Group(schema::Group $fields)
            | Object::Prefab(schema::Prefab $fields)
            | Object::Row(schema::Row $fields)
    };
}
pub(super) use placed;

/// Declares an object, with the fields that place and colour it. RON cannot flatten a shared struct.
macro_rules! placed_object {
    ($name:ident { $($field:ident: $type:ty),* $(; $($(#[$meta:meta])* $optional:ident: $kind:ty),*)? $(,)? }) => {
        record!($name {
            $($field: $type),*;
            at: Triple,
            turn: Number,
            tilt: Pair,
            scale: Scale,
            #[serde(alias = "color")]
            colour: Colour,
            $($($(#[$meta])* $optional: $kind),*)?
        });
    };
}

placed_object!(Ground { size: (Positive, Positive) });

placed_object!(Terrain {
    size: (Positive, Positive);
    spacing: Option<Positive>,
    heights: Vec<Vec<Number>>,
    hills: Vec<Hill>,
    /// How far below its origin the terrain is solid. Without a depth it is only a surface.
    depth: Option<Positive>,
});

placed_object!(Continent { size: Positive; seed: u32 });
placed_object!(Block { size: (Positive, Positive, Positive) });
placed_object!(Cylinder { radius: NotNegative, height: Positive; top_radius: Option<NotNegative>, sides: Option<Count> });
placed_object!(Ramp { from: Triple, to: Triple, width: Positive; thickness: Option<Positive> });
placed_object!(Stairs { from: Triple, to: Triple, width: Positive; steps: Option<Count> });
placed_object!(Prism { outline: Vec<Pair>, height: Positive });
placed_object!(Wall { from: Triple, to: Triple, height: Positive; thickness: Option<Positive>, openings: Vec<Opening> });
placed_object!(Model { path: String; up: UpAxis, flip: bool });
placed_object!(Group { objects: Vec<Object> });
placed_object!(Prefab { name: String });
placed_object!(Row { prefab: String, from: Triple, to: Triple, count: Count });

record!(Hill {
    at: Pair,
    radius: Positive,
    height: Number;
    /// The radius of a level top.
    plateau: NotNegative,
});

record!(Opening {
    /// The distance along the wall to the opening's middle.
    at: Number,
    width: Positive;
    height: Option<Positive>,
    sill: NotNegative,
});

record!(Door {
    from: Triple,
    to: Triple;
    name: String,
    height: Option<Positive>,
    open: bool,
    every: Option<Positive>,
    openable: bool,
    key: Option<Key>,
    #[serde(alias = "color")]
    colour: Colour,
});

record!(Mover { track: Vec<Stop>, speed: Positive, objects: Vec<Object>; name: String, pause: NotNegative, rideable: bool });
record!(Zone { kind: String, points: Vec<Stop>; width: Option<Positive>, depth: Option<NotNegative> });
record!(Check { from: Stop, to: Stop; must_be: Expectation, name: String });
record!(Clock {; hour: Option<Hour>, day_length: Option<Positive> });

record!(Npc {
    name: String,
    route: Route;
    #[serde(alias = "color")]
    colour: Colour,
    speed: Option<Positive>,
    at: Option<Stop>,
    count: Option<Count>,
    spread: Option<Positive>,
    size: Option<String>,
    costs: BTreeMap<String, Cost>,
    forbid: Vec<String>,
    without_links: Vec<LinkKind>,
    keys: Vec<Key>,
    player: bool,
    priority: u8,
    holds_ground: bool,
    stop_distance: NotNegative,
});

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) enum Route {
    #[default]
    Stand,
    Patrol(Vec<Stop>),
    Loop(Vec<Stop>),
    Wander {
        around: Stop,
        radius: Positive,
    },
    Schedule(Vec<(Hour, Stop)>),
    Chase(String),
    Escort(String),
    Formation {
        leader: String,
        slot: Pair,
    },
    Cover {
        from: String,
        radius: Positive,
    },
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Link {
    pub(super) kind: LinkKind,
    pub(super) from: Triple,
    pub(super) to: Triple,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) two_way: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) cost: Option<NotNegative>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) tag: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) width: NotNegative,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) max_radius: Option<Positive>,
}
