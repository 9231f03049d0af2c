//! Bakes from the colliders of Avian and Rapier.

#[cfg(feature = "avian3d")]
pub(super) mod avian;
#[cfg(feature = "rapier3d")]
pub(super) mod rapier;
mod shapes;
