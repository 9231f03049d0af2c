//! The status line, which answers the user's last action for a few seconds.

use bevy::prelude::*;

use super::tab::Tab;

const INFO_SECONDS: f32 = 5.0;

/// An error gives its cause, so it takes longer to read.
const ERROR_SECONDS: f32 = 8.0;

#[derive(Resource, Default)]
pub struct Notice {
    pub text: String,
    pub is_error: bool,
    /// The point in the world that an error is about.
    pub position: Option<Vec3>,
    seconds_left: f32,
}

impl Notice {
    pub fn info(&mut self, text: String) {
        *self = Self { text, is_error: false, position: None, seconds_left: INFO_SECONDS };
    }

    pub fn error(&mut self, text: String) {
        *self = Self { text, is_error: true, position: None, seconds_left: ERROR_SECONDS };
    }

    pub fn error_at(&mut self, text: String, position: Vec3) {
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
