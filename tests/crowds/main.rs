//! Crowds and behaviours, without Bevy.

mod behaviours;
mod change;
mod jams;
mod links;
mod movement;
mod watch;
