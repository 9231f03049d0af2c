//! The scene file, field for field. `docs/scenes.md` describes it for its authors.
//!
//! Saved scenes must open in every later release: add fields with defaults, and raise [`VERSION`] only together with a
//! migration.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::values::{Count, NotNegative, Number, Pair, Positive, Scale, Stop, Triple};
use crate::level::{LinkKind, Suggestions, UpAxis};

pub(super) const VERSION: u32 = 1;

/// A name from the palette, or `#rrggbb`.
pub(super) type Colour = Option<String>;

/// The one field that every version has.
#[derive(Deserialize)]
#[serde(rename = "Scene")]
pub(super) struct Header {
    pub(super) version: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Scene {
    pub(super) version: u32,
    #[serde(default)]
    pub(super) name: String,
    #[serde(default)]
    pub(super) settings: Settings,
    #[serde(default)]
    pub(super) palette: BTreeMap<String, String>,
    #[serde(default)]
    pub(super) prefabs: BTreeMap<String, Vec<Object>>,
    pub(super) objects: Vec<Object>,
    #[serde(default)]
    pub(super) places: BTreeMap<String, Triple>,
    #[serde(default)]
    pub(super) npcs: Vec<Npc>,
    #[serde(default)]
    pub(super) links: Vec<Link>,
    #[serde(default)]
    pub(super) suggest: Suggestions,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Settings {
    pub(super) radius: Option<f32>,
    pub(super) height: Option<f32>,
    pub(super) step: Option<f32>,
    pub(super) slope: Option<f32>,
    pub(super) cell: Option<f32>,
    pub(super) tile: Option<f32>,
}

#[derive(Deserialize)]
pub(super) enum Object {
    Ground(Ground),
    Terrain(Terrain),
    Box(Block),
    Roof(Block),
    Cylinder(Cylinder),
    Ramp(Ramp),
    Stairs(Stairs),
    Prism(Prism),
    Wall(Wall),
    Model(Model),
    Group(Group),
    Prefab(Prefab),
    Row(Row),
    Decor(Vec<Object>),
}

/// Declares an object whose fields come after the ones that place and colour it. RON cannot flatten a shared struct.
macro_rules! placed_object {
    ($name:ident { $($(#[$meta:meta])* $field:ident: $type:ty),* $(,)? }) => {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(super) struct $name {
            #[serde(default)]
            at: Triple,
            #[serde(default)]
            turn: Number,
            #[serde(default)]
            tilt: Pair,
            #[serde(default)]
            scale: Scale,
            #[serde(alias = "color")]
            colour: Colour,
            $($(#[$meta])* pub(super) $field: $type,)*
        }

        impl $name {
            pub(super) fn placement(&self) -> Placement<'_> {
                Placement { at: self.at, turn: self.turn, tilt: self.tilt, scale: self.scale, colour: self.colour.as_deref() }
            }
        }
    };
}

pub(super) struct Placement<'a> {
    pub(super) at: Triple,
    pub(super) turn: Number,
    pub(super) tilt: Pair,
    pub(super) scale: Scale,
    pub(super) colour: Option<&'a str>,
}

placed_object!(Ground { size: (Positive, Positive) });

placed_object!(Terrain {
    size: (Positive, Positive),
    spacing: Option<Positive>,
    #[serde(default)]
    heights: Vec<Vec<Number>>,
    #[serde(default)]
    hills: Vec<Hill>,
    /// How far below its origin it is solid. Without this it is only a surface.
    depth: Option<Positive>,
});

placed_object!(Block { size: (Positive, Positive, Positive) });

placed_object!(Cylinder {
    radius: NotNegative,
    height: Positive,
    top_radius: Option<NotNegative>,
    sides: Option<Count>,
});

placed_object!(Ramp {
    from: Triple,
    to: Triple,
    width: Positive,
    thickness: Option<Positive>,
});

placed_object!(Stairs {
    from: Triple,
    to: Triple,
    width: Positive,
    steps: Option<Count>,
});

placed_object!(Prism {
    outline: Vec<Pair>,
    height: Positive,
});

placed_object!(Wall {
    from: Triple,
    to: Triple,
    height: Positive,
    thickness: Option<Positive>,
    #[serde(default)]
    openings: Vec<Opening>,
});

placed_object!(Model {
    path: String,
    #[serde(default)]
    up: UpAxis,
});

placed_object!(Group {
    objects: Vec<Object>,
});

placed_object!(Prefab { name: String });

placed_object!(Row { prefab: String, from: Triple, to: Triple, count: Count });

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Hill {
    pub(super) at: Pair,
    pub(super) radius: Positive,
    pub(super) height: Number,
    /// The radius of a level top.
    #[serde(default)]
    pub(super) plateau: NotNegative,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Opening {
    /// How far along the wall its middle is.
    pub(super) at: Number,
    pub(super) width: Positive,
    pub(super) height: Option<Positive>,
    #[serde(default)]
    pub(super) sill: NotNegative,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Npc {
    pub(super) name: String,
    #[serde(alias = "color")]
    pub(super) colour: Colour,
    pub(super) speed: Option<Positive>,
    pub(super) route: Route,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) enum Route {
    Patrol(Vec<Stop>),
    Loop(Vec<Stop>),
    Wander { around: Stop, radius: Positive },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Link {
    pub(super) kind: LinkKind,
    pub(super) from: Triple,
    pub(super) to: Triple,
    #[serde(default)]
    pub(super) two_way: bool,
}
