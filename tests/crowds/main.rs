//! Crowds and behaviours, without Bevy.

mod behaviours;
mod change;
mod endurance;
mod jams;
mod links;
mod movement;
mod watch;
