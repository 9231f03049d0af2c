//! Off-mesh links: jumps, drops, ladders, teleports and doors.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::door::Key;

/// One bit for each kind of link, and above those, one for each key that a door may need.
pub(crate) type LinkClasses = u64;

pub(crate) fn link_classes(kinds: u8, keys: u32) -> LinkClasses {
    u64::from(keys) << u8::BITS | u64::from(kinds)
}

/// An off-mesh link, which takes an agent from one point to another without walking over the floor between them.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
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
    /// A number of the game's choice, such as the animation to play. It is 0 by default.
    #[cfg_attr(feature = "bevy", reflect(default))]
    pub tag: u32,
    /// Half the link's width, as an offset from `from` and an offset from `to`. A wide link can be crossed anywhere
    /// between the two points that these are subtracted from and added to.
    #[cfg_attr(feature = "bevy", reflect(default))]
    pub half_widths: [Vec3; 2],
    /// The radius of the widest agent that fits, in metres. With `None`, any agent fits that can stand at both ends.
    #[cfg_attr(feature = "bevy", reflect(default))]
    pub max_radius: Option<f32>,
    /// It is set once a world has moved the link's ends.
    #[cfg_attr(feature = "bevy", reflect(ignore))]
    pub(crate) fixed_id: Option<LinkId>,
}

/// Names a link. It comes from the link's kind and ends as they were given or found, so it is the same after a rebake
/// that does not move the link, and after saving and loading.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "bevy", derive(bevy::reflect::Reflect))]
pub struct LinkId(pub(crate) u64);

impl PartialEq for Link {
    fn eq(&self, other: &Self) -> bool {
        let fields =
            |own: &Self| (own.ends(), own.kind, own.two_way, own.cost, own.tag, own.half_widths, own.max_radius);
        fields(self) == fields(other)
    }
}

impl Link {
    /// A link that leads one way only.
    pub fn one_way(kind: LinkKind, from: Vec3, to: Vec3) -> Self {
        let (cost, tag, half_widths, max_radius, fixed_id) = Default::default();
        Self { from, to, kind, two_way: false, cost, tag, half_widths, max_radius, fixed_id }
    }

    /// A link that leads both ways.
    pub fn two_way(kind: LinkKind, from: Vec3, to: Vec3) -> Self {
        Self { two_way: true, ..Self::one_way(kind, from, to) }
    }

    /// The link's identity, for [`NavWorld::with_link_cost`](crate::NavWorld::with_link_cost).
    pub fn id(&self) -> LinkId {
        // This is FNV-1a, since the standard hashers may differ between machines and releases.
        let bytes = self.ends().into_iter().flat_map(|end| end.to_array()).flat_map(f32::to_le_bytes);
        let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        self.fixed_id.unwrap_or_else(|| LinkId(bytes.chain([self.kind as u8]).fold(0xcbf2_9ce4_8422_2325, step)))
    }

    /// Sets [`tag`](Self::tag).
    pub fn with_tag(mut self, tag: u32) -> Self {
        self.tag = tag;
        self
    }

    /// Makes the link this many metres wide at both ends, square to its direction in plan view.
    pub fn with_width(mut self, metres: f32) -> Self {
        self.half_widths = [(self.to - self.from).cross(Vec3::Y).normalize_or_zero() * metres / 2.0; 2];
        self
    }

    /// The width at the wider end, in metres.
    pub fn width(&self) -> f32 {
        2.0 * self.half_widths[0].length().max(self.half_widths[1].length())
    }

    /// The take-off and the landing at some place across the width, from -1 at one side to 1 at the other.
    pub fn ends_at(&self, offset: f32) -> [Vec3; 2] {
        [self.from + self.half_widths[0] * offset, self.to + self.half_widths[1] * offset]
    }

    /// What a filter must allow for the link to be used.
    #[inline]
    pub(crate) fn classes(&self) -> LinkClasses {
        let key = Key::new(self.tag).filter(|_| self.kind == LinkKind::Door);
        link_classes(1 << self.kind as u8, key.map_or(0, Key::bit))
    }

    pub(crate) fn ends(&self) -> [Vec3; 2] {
        [self.from, self.to]
    }

    /// The same link, by its identity, between other ends.
    pub(crate) fn moved_to(self, [from, to]: [Vec3; 2]) -> Self {
        Self { from, to, fixed_id: Some(self.id()), ..self }
    }

    pub(crate) fn reversed(self) -> Self {
        Self { half_widths: [self.half_widths[1], self.half_widths[0]], ..self.moved_to([self.to, self.from]) }
    }

    /// Offsets across the whole width, from one side to the other, that are at most `spacing` metres apart.
    pub(crate) fn offsets(&self, spacing: f32) -> impl Iterator<Item = f32> + Clone + use<> {
        let gaps = (self.width() / spacing).ceil().min(MAX_OFFSETS) as u32;
        (0..=gaps).map(move |index| (2.0 * index as f32 - gaps as f32) / gaps.max(1) as f32)
    }

    /// The stretches of the width whose ends pass a test, which is made every `spacing` metres.
    pub(crate) fn parts(self, spacing: f32, is_kept: impl Fn([Vec3; 2]) -> bool) -> Vec<Self> {
        let tested: Vec<_> = self.offsets(spacing).map(|offset| (offset, is_kept(self.ends_at(offset)))).collect();
        let kept = tested.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1);
        kept.map(|run| self.part(run[0].0, run[run.len() - 1].0)).collect()
    }

    /// The stretch between two offsets.
    pub(crate) fn part(self, first: f32, last: f32) -> Self {
        let half_widths = self.half_widths.map(|half| half * (last - first) / 2.0);
        Self { half_widths, ..self.moved_to(self.ends_at(first.midpoint(last))) }
    }

    /// Sets [`cost`](Self::cost). A negative cost counts as 0.
    pub fn with_cost(mut self, cost: f32) -> Self {
        self.cost = Some(cost);
        self
    }
}

/// How a link is crossed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
    /// On a [`Platform`](crate::Platform). The world makes these between its docks.
    Ride,
    /// By waiting for [a door](Link::through_door) to open, and then walking.
    Door,
}

/// The most places across a link's width that are ever looked at. It bounds the work for an absurd width.
const MAX_OFFSETS: f32 = 1024.0;

/// The straight segments that an arc is drawn with. Eight look smooth enough.
const ARC_SEGMENTS: u32 = 8;

/// How far a jump or a drop rises above the straight line between its ends, per metre of its length.
const ARC_HEIGHT_PER_METRE: f32 = 0.3;

/// The most that an arc rises, in metres, so that a long jump does not soar.
const MAX_ARC_HEIGHT: f32 = 4.0;

impl LinkKind {
    /// Every kind. Files number them in this order.
    pub(crate) const ALL: &[Self] =
        &[Self::Walk, Self::Drop, Self::Jump, Self::Ladder, Self::Teleport, Self::Ride, Self::Door];

    /// Whether crossing it depends on a platform or a door, which no file holds.
    pub(crate) fn needs_game(self) -> bool {
        matches!(self, Self::Ride | Self::Door)
    }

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
            Self::Walk | Self::Ladder | Self::Ride | Self::Door => 0.0,
            // A steep arc rises by up to half its fall, so that the feet clear the ledge at the higher end.
            Self::Drop | Self::Jump => {
                let (length, fall) = (from.distance(to), to.y - from.y);
                (ARC_HEIGHT_PER_METRE * length).min(MAX_ARC_HEIGHT).max(fall * fall / (2.0 * length))
            }
        };
        // The parabola 4t(1 - t) peaks at 1.
        from + (to - from) * fraction + Vec3::Y * arc_height * 4.0 * fraction * (1.0 - fraction)
    }
}
