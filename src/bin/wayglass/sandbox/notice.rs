//! The line that answers what the user has just done.

use bevy::prelude::*;

use super::Phase;
use super::lab::Tab;

pub fn plugin(app: &mut App) {
    app.init_resource::<Notice>().add_systems(Update, (dismiss.in_set(Phase::Share), expire.in_set(Phase::Act)));
}

/// The answer to the last thing that the user did. It is shown for a few seconds.
#[derive(Resource, Default)]
pub struct Notice {
    pub text: String,
    pub is_trouble: bool,
    /// Where an order pointed, if it was refused.
    pub refused_at: Option<Vec3>,
    seconds_left: f32,
}

impl Notice {
    pub fn say(&mut self, text: String) {
        *self = Self { text, is_trouble: false, refused_at: None, seconds_left: 5.0 };
    }

    pub fn complain(&mut self, text: String, refused_at: Option<Vec3>) {
        *self = Self { text, is_trouble: true, refused_at, seconds_left: 8.0 };
    }

    pub fn is_showing(&self) -> bool {
        self.seconds_left > 0.0
    }
}

/// An answer from one tab makes no sense in the next.
fn dismiss(tab: Res<Tab>, mut notice: ResMut<Notice>) {
    if tab.is_changed() && !tab.is_added() {
        *notice = default();
    }
}

fn expire(mut notice: ResMut<Notice>, time: Res<Time<Real>>) {
    notice.seconds_left -= time.delta_secs();
}
