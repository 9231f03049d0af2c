//! Ways that are not over the floor.

use glam::Vec3;

/// A way from one point to another that is not over the floor.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy::reflect::Reflect))]
#[non_exhaustive]
pub struct Link {
    /// Where it takes off.
    pub from: Vec3,
    /// Where it lands.
    pub to: Vec3,
    /// How it is crossed.
    pub kind: LinkKind,
    /// Whether it also leads back.
    pub two_way: bool,
    /// What crossing it costs, as so many metres of ground. Without this it costs its length in plan view, or nothing
    /// if it is a teleport.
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

    /// Sets [`cost`](Self::cost). Less than 0 counts as 0.
    pub fn with_cost(mut self, cost: f32) -> Self {
        self.cost = Some(cost);
        self
    }
}

/// How a link is crossed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize, serde::Serialize)]
#[cfg_attr(feature = "bevy", derive(bevy::reflect::Reflect))]
#[non_exhaustive]
pub enum LinkKind {
    /// On foot, where a ready-made mesh has no portal.
    Walk,
    /// By falling.
    Drop,
    /// By jumping up or across.
    Jump,
    /// By climbing.
    Ladder,
    /// In an instant.
    Teleport,
}

impl LinkKind {
    /// Points along the way that a link of this kind is crossed, from its take-off to its landing.
    pub fn arc(self, from: Vec3, to: Vec3) -> impl Iterator<Item = Vec3> {
        const PARTS: u32 = 8;
        // A teleport has no way between its ends, so it is drawn as a jump.
        let shown = if self == Self::Teleport { Self::Jump } else { self };
        (0..=PARTS).map(move |part| shown.point_along(from, to, part as f32 / PARTS as f32))
    }

    /// Where an agent is, this share of the way across.
    pub(crate) fn point_along(self, from: Vec3, to: Vec3, share: f32) -> Vec3 {
        const HIGHEST_ARC: f32 = 4.0;
        let bulge = match self {
            _ if share >= 1.0 => return to,
            Self::Teleport => return if share < 0.5 { from } else { to },
            Self::Walk | Self::Ladder => 0.0,
            Self::Drop | Self::Jump => (0.3 * from.distance(to)).min(HIGHEST_ARC),
        };
        from + (to - from) * share + Vec3::Y * bulge * 4.0 * share * (1.0 - share)
    }
}
