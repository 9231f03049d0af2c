//! Lays out the window: which of the features' sections each tab shows, the banners, and the hints.
//!
//! A section is a Bevy system that takes `InMut<Ui>`, so it asks for its own resources. To add one, write it in its
//! feature's folder and name it in `layout`.

mod hints;
mod layout;

use super::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, layout::show_panels.in_set(UiPhase::Panels));
    app.add_systems(EguiPrimaryContextPass, (hints::show, layout::show_banners).chain().in_set(UiPhase::Cards));
}
