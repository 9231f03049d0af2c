//! Crowds and behaviours, without Bevy.

mod behaviours;
mod cases;
mod change;
mod checked_run;
#[path = "../common/mod.rs"]
mod common;
mod doors;
mod endurance;
mod hordes;
mod jams;
mod links;
mod manners;
mod movement;
mod rides;
mod saving;
