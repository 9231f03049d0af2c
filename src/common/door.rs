//! Doors that agents plan through, and the keys to them.

use derive_more::Into;
use glam::{DVec2, Vec3};
use serde::{Deserialize, Serialize};

use super::geometry::ring_pairs;
use super::link::{Link, LinkKind};
use super::obstacle::NavObstacle;
use super::settings::BakeSettings;

/// One of 32 keys. An agent plans through a locked door only if its [filter has the key](crate::Filter::with_key).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Into)]
#[into(u32)]
#[serde(into = "u32", try_from = "u32")]
#[cfg_attr(feature = "bevy", derive(bevy::reflect::Reflect), reflect(opaque, Clone), type_path = "wayglass::door")]
pub struct Key(u8);

impl Key {
    /// The key with a number from 1 to 32, or `None` for any other number.
    pub const fn new(number: u32) -> Option<Self> {
        if number >= 1 && number <= u32::BITS { Some(Self(number as u8)) } else { None }
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (1..).map_while(Self::new)
    }

    /// The key's bit in a set of keys.
    pub(crate) fn bit(self) -> u32 {
        1 << (self.0 - 1)
    }
}

impl TryFrom<u32> for Key {
    type Error = String;

    fn try_from(number: u32) -> Result<Self, String> {
        Self::new(number).ok_or_else(|| format!("a key's number must be from 1 to 32, but it is {number}"))
    }
}

impl Link {
    /// The link through a shut door, from one face of its leaf to the other. Its [`tag`](Self::tag) is the key's number,
    /// or 0 if the door needs no key.
    ///
    /// Give the world both the leaf and the link while the door is shut, and neither while it is open. An agent walks
    /// up to the door and [waits there](crate::crowd::Agent::door_ahead).
    pub fn through_door(leaf: &NavObstacle, key: Option<Key>, settings: &BakeSettings) -> Self {
        let outline = leaf.outline();
        // The middle and the size of the leaf along a direction.
        let extent = |direction: DVec2| {
            let along = outline.iter().map(|corner| corner.dot(direction));
            let [low, high] = [along.clone().fold(f64::MAX, f64::min), along.fold(f64::MIN, f64::max)];
            (direction * low.midpoint(high), high - low + 2.0 * f64::from(leaf.radius))
        };
        let normals = ring_pairs(&outline).filter_map(|(from, to)| (to - from).perp().try_normalize());
        let through = normals.min_by(|&a, &b| extent(a).1.total_cmp(&extent(b).1)).unwrap_or(DVec2::X);
        let [(depth, thickness), (side, width)] = [through, through.perp()].map(extent);
        let reach = thickness / 2.0 + f64::from(settings.agent.radius + settings.cell_size());
        // The leaf may be sunk into the floor a little, and a point snaps downwards more readily than upwards.
        let height = leaf.heights()[0] + settings.agent.step;
        let [from, to] = [-reach, reach].map(|offset| (depth + side + through * offset).as_vec2());
        Self {
            tag: key.map_or(0, u32::from),
            max_radius: Some(width as f32 / 2.0),
            ..Self::two_way(LinkKind::Door, Vec3::new(from.x, height, from.y), Vec3::new(to.x, height, to.y))
        }
    }
}
