//! The changes that can be made to a scene.

use glam::Vec3;

use crate::common::area::AreaType;
use crate::common::link::Link;
use crate::common::settings::BakeSettings;
use crate::common::zone::Zone;
#[cfg(doc)]
use crate::level_types::Level;
use crate::level_types::{Check, Route};

/// Something in a scene, by its index in the [`Level`]'s list of such things.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Item {
    /// One of [`Level::objects`].
    Object(usize),
    /// One of [`Level::doors`].
    Door(usize),
    /// One of [`Level::movers`].
    Mover(usize),
    /// One of [`Level::zones`].
    Zone(usize),
    /// One of [`Level::links`].
    Link(usize),
    /// One of [`Level::npcs`].
    Npc(usize),
    /// One of [`Level::obstacles`].
    Prop(usize),
    /// One of [`Level::checks`].
    Check(usize),
}

/// A simple shape that stands on its base. Sizes are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Obstacle {
    /// Its width, height and depth.
    Box(Vec3),
    /// Its radius and its height.
    Cylinder(f32, f32),
}

/// A change to a [`Draft`](super::Draft). An added item comes last in its list. Points are rounded to millimetres.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(clippy::large_enum_variant, reason = "edits are few, and boxing the settings would break callers")]
pub enum Edit {
    /// Adds an object.
    AddObstacle {
        /// Its shape and size.
        shape: Obstacle,
        /// The middle of its base.
        at: Vec3,
    },
    /// Adds an obstacle that is carved, and not baked.
    AddProp {
        /// Its shape and size.
        shape: Obstacle,
        /// The middle of its base.
        at: Vec3,
    },
    /// Adds a carved obstacle whose outline is the convex hull of some points.
    AddOutline {
        /// The obstacle stands at the height of the first.
        points: Vec<Vec3>,
        /// In metres.
        height: f32,
    },
    /// Adds a rideable mover with a square deck.
    AddPlatform {
        /// The middle of the deck's surface at each of its two stops.
        track: [Vec3; 2],
        /// The side of the deck, in metres.
        side: f32,
    },
    /// Adds a wall.
    AddWall {
        /// The middle of its foot at each end.
        ends: [Vec3; 2],
        /// In metres.
        height: f32,
        /// In metres.
        thickness: f32,
    },
    /// Adds a check. If its name is empty, it is named after its ends.
    AddCheck(Check),
    /// Adds a shut door, from its hinge to its far edge.
    AddDoor([Vec3; 2]),
    /// Adds a zone.
    AddZone(Zone),
    /// Adds a link.
    AddLink(Link),
    /// Adds an NPC that starts at a point.
    AddNpc(Vec3, Route),
    /// Turns something about an upright axis, and then shifts it.
    Move {
        /// What is moved.
        item: Item,
        /// A point on the axis.
        pivot: Vec3,
        /// In degrees, anticlockwise seen from above.
        turn: f32,
        /// In metres.
        shift: Vec3,
    },
    /// Gives something another [size](super::Pose::size), and keeps its position.
    Resize(Item, Vec3),
    /// Sets what a metre of an area type costs, throughout the scene.
    SetCost(AreaType, f32),
    /// Removes something. NPCs whose routes name a removed NPC then stand still.
    Remove(Item),
    /// Sets whether the door with this index starts open.
    SetDoor(usize, bool),
    /// Sets whether NPCs open the door with this index. One that they do not open loses its key.
    SetDoorOpenable(usize, bool),
    /// Replaces the route of the NPC with this index.
    SetRoute(usize, Route),
    /// Replaces the settings, except for the other agent sizes.
    SetSettings(BakeSettings),
}
