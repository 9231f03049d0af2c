//! The values in a scene file. Each checks itself as it is parsed, so that an error has a line number.

use std::collections::BTreeMap;

use derive_more::Into;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Deserializer, Serialize};

use crate::common::files::Fault;

/// Declares a number that must meet a condition.
macro_rules! checked_number {
    ($(#[$meta:meta])* $name:ident($inner:ty as $repr:literal), $valid:expr, $requirement:literal) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize, Into)]
        #[serde(try_from = $repr, into = $repr)]
        pub(super) struct $name(pub(super) $inner);

        impl TryFrom<$inner> for $name {
            type Error = String;

            fn try_from(value: $inner) -> Result<Self, String> {
                if $valid(&value) { Ok(Self(value)) } else { Err(format!("{value} must be {}", $requirement)) }
            }
        }
    };
}

checked_number!(Number(f32 as "f32"), |value: &f32| value.is_finite(), "a finite number");
checked_number!(Positive(f32 as "f32"), |value: &f32| value.is_finite() && *value > 0.0, "more than 0");
checked_number!(NotNegative(f32 as "f32"), |value: &f32| value.is_finite() && *value >= 0.0, "0 or more");
checked_number!(Hour(f32 as "f32"), |value| (0.0..=24.0).contains(value), "from 0 to 24");
checked_number!(Cost(f32 as "f32"), |value| crate::common::filter::Filter::COSTS.contains(value), "from 0.01 to 10000");
checked_number!(Count(u32 as "u32"), |value| (1..=10_000).contains(value), "from 1 to 10000");

/// `(x, y, z)`
pub(super) type Triple = (Number, Number, Number);

/// `(x, z)`
pub(super) type Pair = (Number, Number);

pub(super) fn vec3((x, y, z): Triple) -> Vec3 {
    Vec3::new(x.0, y.0, z.0)
}

/// Rounds to the nearest millimetre, which keeps a saved file readable. Adding 0 turns −0 into 0.
pub(super) fn rounded(value: f32) -> f32 {
    (value * 1000.0).round() / 1000.0 + 0.0
}

pub(super) fn triple(point: Vec3) -> Triple {
    point.to_array().map(|value| Number(rounded(value))).into()
}

pub(super) fn vec2((x, z): Pair) -> Vec2 {
    Vec2::new(x.0, z.0)
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(untagged, expecting = "a scale is one finite number, or three as (x, y, z)")]
pub(super) enum Scale {
    Even(Number),
    ByAxis(Triple),
}

impl Default for Scale {
    fn default() -> Self {
        Self::Even(Number(1.0))
    }
}

impl From<Scale> for Vec3 {
    fn from(scale: Scale) -> Self {
        match scale {
            Scale::Even(factor) => Self::splat(factor.0),
            Scale::ByAxis(factors) => vec3(factors),
        }
    }
}

/// A point on a route, a track or an area's outline.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(untagged, expecting = "a stop is a place's name in quotes, or a point as (x, y, z)")]
pub(super) enum Stop {
    Place(String),
    Point(Triple),
}

impl Default for Stop {
    fn default() -> Self {
        Self::Point(Triple::default())
    }
}

/// Reads `#rrggbb`.
pub(super) fn hex_colour(text: &str) -> Option<[u8; 3]> {
    let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6 && !digits.starts_with('+'))?;
    let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some([red, green, blue])
}

/// A shape whose fields must agree with each other.
pub(super) trait Check {
    fn check(&self) -> Result<(), Fault>;
}

/// Checks a value as it is parsed, so that an error has a line number.
pub(super) fn checked<'de, D: Deserializer<'de>, T: Deserialize<'de> + Check>(parser: D) -> Result<T, D::Error> {
    let value = T::deserialize(parser)?;
    value.check().map(|()| value).map_err(|fault| serde::de::Error::custom(fault.cause()))
}

/// Finds a name among those that the scene defines. `kind` says what sort of name it is, for the error.
pub(super) fn look_up<'a, T>(kind: &str, name: &str, known: &'a BTreeMap<String, T>) -> Result<&'a T, Fault> {
    known.get(name).ok_or_else(|| {
        let names: Vec<&String> = known.keys().collect();
        Fault::new(format!("there is no {kind} named {name:?}; the scene has {names:?}")).at_name(name)
    })
}
