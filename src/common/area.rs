//! Area types: the kinds of floor, and their default costs.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A kind of floor, like an area in Detour or Unity.
///
/// Floor is [`GROUND`](Self::GROUND) unless a [`Zone`](super::zone::Zone) gives it another type.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
#[cfg_attr(feature = "bevy", derive(bevy::reflect::Reflect))]
#[cfg_attr(feature = "bevy", type_path = "wayglass::area")]
pub struct AreaType(pub(crate) u8);

/// The name and the default cost per metre of each built-in type.
const BUILT_IN: [(&str, f32); 4] = [("ground", 1.0), ("road", 0.7), ("mud", 3.0), ("water", 6.0)];

impl AreaType {
    /// Plain floor, which costs 1 per metre by default.
    pub const GROUND: Self = Self(0);
    /// Floor that agents prefer, which costs 0.7 per metre by default.
    pub const ROAD: Self = Self(1);
    /// Floor that agents avoid, which costs 3 per metre by default.
    pub const MUD: Self = Self(2);
    /// Floor that agents strongly avoid, which costs 6 per metre by default.
    pub const WATER: Self = Self(3);

    /// The number of area types. Each has one bit in [`AreaTypes`].
    pub(crate) const COUNT: usize = 16;

    /// One of the twelve types for a game's own use, or `None` if `number` is above 11. Each costs 1 per metre by
    /// default.
    pub const fn custom(number: usize) -> Option<Self> {
        if number < Self::COUNT - BUILT_IN.len() { Some(Self((BUILT_IN.len() + number) as u8)) } else { None }
    }

    /// Every area type: the built-in ones, then the custom ones.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u8).map(Self)
    }

    /// The name of a built-in type, such as `mud`. Custom types have no name.
    pub fn name(self) -> Option<&'static str> {
        BUILT_IN.get(self.index()).map(|&(name, _)| name)
    }

    /// The type's index in [`all`](Self::all).
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// What a metre of it costs, unless a level or a filter says otherwise.
    pub fn default_cost(self) -> f32 {
        BUILT_IN.get(self.index()).map_or(1.0, |&(_, cost)| cost)
    }
}

impl fmt::Debug for AreaType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => formatter.pad(name),
            None => write!(formatter, "custom {}", self.index() - BUILT_IN.len()),
        }
    }
}

/// The name of a built-in type, or else `custom` and its number.
impl From<AreaType> for String {
    fn from(area: AreaType) -> Self {
        format!("{area:?}")
    }
}

impl TryFrom<String> for AreaType {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Self::all().find(|&area| String::from(area) == name).ok_or_else(|| {
            format!("there is no area type {name:?}; choose ground, road, mud, water, or \"custom 0\" to \"custom 11\"")
        })
    }
}

/// A set of area types.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct AreaTypes(u16);

impl AreaTypes {
    pub(crate) fn with(self, area: AreaType) -> Self {
        Self(self.0 | 1 << area.0)
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub(crate) fn without(self, area: AreaType) -> Self {
        Self(self.0 & !(1 << area.0))
    }

    #[inline]
    pub(crate) fn has(self, area: AreaType) -> bool {
        self.0 >> area.0 & 1 == 1
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = AreaType> {
        (0..(u16::BITS - self.0.leading_zeros()) as u8).map(AreaType).filter(move |&area| self.has(area))
    }
}
