//! The status line, which answers the user's last action for a few seconds.

use bevy::prelude::*;

use super::tab::{AskWhy, Tab};

const INFO_SECONDS: f32 = 5.0;

/// An error gives its cause, so it takes longer to read.
const ERROR_SECONDS: f32 = 8.0;

#[derive(Resource, Default)]
pub struct Notice {
    pub text: String,
    pub is_error: bool,
    /// The point in the world that an error is about.
    pub position: Option<Vec3>,
    /// The start and the goal of a way that an error says is shut.
    pub question: Option<AskWhy>,
    seconds_left: f32,
}

impl Notice {
    pub fn info(&mut self, text: impl Into<String>) {
        *self = Self { text: text.into(), seconds_left: INFO_SECONDS, ..default() };
    }

    pub fn error(&mut self, text: impl Into<String>) {
        *self = Self { text: text.into(), is_error: true, seconds_left: ERROR_SECONDS, ..default() };
    }

    pub fn error_at(&mut self, text: impl Into<String>, position: Vec3) {
        self.error(text);
        self.position = Some(position);
    }

    pub fn is_showing(&self) -> bool {
        self.seconds_left > 0.0
    }
}

/// A notice from one tab makes no sense in the next.
pub fn clear_on_tab_change(tab: Res<Tab>, mut notice: ResMut<Notice>) {
    if tab.is_changed() && !tab.is_added() {
        *notice = default();
    }
}

pub fn expire(mut notice: ResMut<Notice>, time: Res<Time<Real>>) {
    notice.seconds_left -= time.delta_secs();
}

/// Adds a capital and a full stop.
pub fn as_sentence(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}
