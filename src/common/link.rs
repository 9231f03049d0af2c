//! Off-mesh links: jumps, drops, ladders and teleports.

use glam::Vec3;

/// An off-mesh link, which takes an agent from one point to another without walking over the floor between them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy::reflect::Reflect))]
#[cfg_attr(feature = "bevy", type_path = "wayglass::level::link")]
#[non_exhaustive]
pub struct Link {
    /// The take-off point.
    pub from: Vec3,
    /// The landing point.
    pub to: Vec3,
    /// How an agent crosses the link.
    pub kind: LinkKind,
    /// Whether the link can also be crossed from `to` to `from`.
    pub two_way: bool,
    /// The cost of crossing, in metres of plain ground. With `None`, a teleport is free and any other link costs its
    /// length in plan view.
    pub cost: Option<f32>,
}

impl Link {
    /// A link that leads one way only.
    pub fn one_way(kind: LinkKind, from: Vec3, to: Vec3) -> Self {
        Self { from, to, kind, two_way: false, cost: None }
    }

    /// A link that leads both ways.
    pub fn two_way(kind: LinkKind, from: Vec3, to: Vec3) -> Self {
        Self { from, to, kind, two_way: true, cost: None }
    }

    /// Sets [`cost`](Self::cost). A negative cost counts as 0.
    pub fn with_cost(mut self, cost: f32) -> Self {
        self.cost = Some(cost);
        self
    }
}

/// How a link is crossed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize, serde::Serialize)]
#[cfg_attr(feature = "bevy", derive(bevy::reflect::Reflect))]
#[cfg_attr(feature = "bevy", type_path = "wayglass::level::link")]
#[non_exhaustive]
pub enum LinkKind {
    /// On foot, between two polygons of a ready-made mesh that share no edge.
    Walk,
    /// By falling.
    Drop,
    /// By jumping up or across.
    Jump,
    /// By climbing.
    Ladder,
    /// Instantly.
    Teleport,
}

/// The straight segments that an arc is drawn with. Eight look smooth enough.
const ARC_SEGMENTS: u32 = 8;

/// How far a jump or a drop rises above the straight line between its ends, per metre of its length.
const ARC_HEIGHT_PER_METRE: f32 = 0.3;

/// The most that an arc rises, in metres, so that a long jump does not soar.
const MAX_ARC_HEIGHT: f32 = 4.0;

impl LinkKind {
    /// Points along the curve that an agent follows over a link of this kind, from the take-off to the landing.
    pub fn arc(self, from: Vec3, to: Vec3) -> impl Iterator<Item = Vec3> {
        // A teleport has no curve of its own, so it is drawn as a jump.
        let shown = if self == Self::Teleport { Self::Jump } else { self };
        (0..=ARC_SEGMENTS).map(move |segment| shown.point_along(from, to, segment as f32 / ARC_SEGMENTS as f32))
    }

    /// Where an agent is after a fraction of the crossing, from 0 to 1.
    pub(crate) fn point_along(self, from: Vec3, to: Vec3, fraction: f32) -> Vec3 {
        let arc_height = match self {
            _ if fraction >= 1.0 => return to,
            Self::Teleport => return if fraction < 0.5 { from } else { to },
            Self::Walk | Self::Ladder => 0.0,
            Self::Drop | Self::Jump => (ARC_HEIGHT_PER_METRE * from.distance(to)).min(MAX_ARC_HEIGHT),
        };
        // The parabola 4t(1 - t) peaks at 1.
        from + (to - from) * fraction + Vec3::Y * arc_height * 4.0 * fraction * (1.0 - fraction)
    }
}
