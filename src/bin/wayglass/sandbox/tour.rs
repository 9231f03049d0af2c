//! A short tour for a first visitor. Each step ends when the visitor has done what it asks.

use super::npcs::MoveOrder;
use super::prelude::*;

/// Each step's title and text, and the tab that it is about.
const STEPS: [(&str, &str, Tab); 4] = [
    (
        "Set a goal",
        "On the NPCs tab, click the floor anywhere. The nearest NPC finds a path, and walks there.",
        Tab::Npcs,
    ),
    (
        "Switch algorithms",
        "In the panel, press A* in the Grid row. The paths turn from straight lines into steps.",
        Tab::Npcs,
    ),
    (
        "Watch a search",
        "Open the Replay tab, to see a search spread out from the start until it finds the goal.",
        Tab::Npcs,
    ),
    (
        "Now explore",
        "Drag the pins, or race two searches. To try a level of your own, drop its file here.",
        Tab::Replay,
    ),
];

/// In logical pixels. A wider card would cover much of the level.
const WIDTH: f32 = 300.0;

#[derive(Resource, Default)]
pub struct Tour {
    /// The step that is shown, if the tour is running.
    pub step: Option<usize>,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Tour>();
    if app.world().resource::<Launch>().is_interactive() {
        app.add_systems(Update, advance.in_set(Phase::Draw));
    }
}

fn advance(
    new_goals: Query<Option<&MoveOrder>, Changed<Goal>>,
    (pathfinder, tab, preferences): (Res<Pathfinder>, Res<Tab>, Res<Preferences>),
    mut last_algorithm: Local<Algorithm>,
    mut tour: ResMut<Tour>,
) {
    let has_switched = std::mem::replace(&mut *last_algorithm, pathfinder.algorithm()) != pathfinder.algorithm();
    let has_sent = new_goals.iter().any(|order| order.is_none_or(|order| order.is_from_user));
    let is_done = [has_sent, has_switched, *tab == Tab::Replay, false];
    let step = tour.step.map_or(0, |step| step + usize::from(is_done[step]));
    tour.step = Some(step).filter(|_| !preferences.has_seen_tour);
}

pub fn tour_banner(
    InMut(ui): InMut<Ui>,
    mut tour: ResMut<Tour>,
    mut tab: ResMut<Tab>,
    mut preferences: ResMut<Preferences>,
) {
    let Some(step) = tour.step else { return };
    let ((title, text, _), next) = (STEPS[step], STEPS.get(step + 1));
    ui.set_max_width(ui.available_width().min(WIDTH));
    let title = egui::RichText::new(format!("{} of {}: {title}", step + 1, STEPS.len()));
    theme::banner(ui, title.color(theme::ACCENT), |ui| {
        ui.label(text);
        ui.horizontal(|ui| {
            if let Some(&(.., its_tab)) = next
                && ui.button("Next").on_hover_text("Go on to the next step").test_id("next step").clicked()
            {
                (tour.step, *tab) = (Some(step + 1), its_tab);
            }
            let end = ui.button(if next.is_some() { "Skip the tour" } else { "Done" });
            preferences.has_seen_tour |=
                end.on_hover_text("The Tour button brings it back").test_id("end tour").clicked();
        });
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_goal_from_the_user_ends_the_first_step() {
        let mut app = App::new();
        app.init_resource::<Pathfinder>().init_resource::<Tab>().init_resource::<Preferences>();
        app.init_resource::<Tour>().add_systems(Update, advance).update();
        for (order, step) in [(MoveOrder::AUTOMATIC, 0), (MoveOrder::SINGLE, 1)] {
            app.world_mut().spawn((Goal(Vec3::ZERO), order));
            app.update();
            assert_eq!(app.world().resource::<Tour>().step, Some(step));
        }
    }
}
