//! The Why tab: the verdict on any surface, where the way to a goal breaks, the scene's checks, and the floor that a
//! change gained and lost.

mod checks;
mod floor_changes;
mod verdict;
mod way;

pub use checks::{CheckResults, checks_banner, checks_section};
pub use floor_changes::{FloorChanges, floor_changes_banner};
pub use verdict::LevelSurvey;
pub use way::{WayView, way_section};

use super::compare::PIN_HINTS;
use super::prelude::*;
use super::shared::Phase::*;

pub const WHY_HINTS: &[Hint] = &[("Point at a surface", "see its verdict"), PIN_HINTS[0], PIN_HINTS[1], PIN_HINTS[2]];

pub fn plugin(app: &mut App) {
    let is_shown = || resource_equals(Tab::Why);
    let cards = (verdict::show, way::label_breaks.run_if(is_shown()));
    app.init_level_resource::<LevelSurvey>().init_level_resource::<WayView>();
    app.add_systems(Update, (way::take_questions, verdict::survey, verdict::point, way::refresh).chain().in_set(Act));
    app.add_systems(Update, way::draw.run_if(is_shown()).in_set(Draw));
    app.add_systems(EguiPrimaryContextPass, cards.in_set(UiPhase::Cards));

    app.init_level_resource::<CheckResults>();
    app.add_systems(Update, (checks::refresh.in_set(Act), checks::draw.run_if(is_shown()).in_set(Draw)));

    app.init_level_resource::<FloorChanges>();
    app.add_systems(Update, (floor_changes::track.in_set(Act), floor_changes::draw.in_set(Draw)));
}
