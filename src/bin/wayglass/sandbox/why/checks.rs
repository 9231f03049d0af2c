//! Runs the scene's checks after each bake, lists them, and pins new ones.

use wayglass::explain::Outcome;
use wayglass::level::{Check, Edit, Expectation, Item};

use super::way::{Answer, WayView};
use crate::sandbox::compare::Pins;
use crate::sandbox::levels::{BakedLevel, CurrentLevel, EditRequest};
use crate::sandbox::prelude::*;

const PASSED: Color = Color::srgb(0.1, 0.65, 0.55);
const FAILED: Color = Color::srgb(0.95, 0.12, 0.1);

/// The length that is first offered for a new check, as a multiple of the route's length now.
const LENGTH_ALLOWANCE: f32 = 1.2;

#[derive(Resource, Default, Deref, DerefMut)]
pub struct CheckResults(Computed<Vec<Check>, Vec<(Check, Outcome)>>);

impl CheckResults {
    pub fn all(&self) -> &[(Check, Outcome)] {
        self.value.as_deref().unwrap_or_default()
    }
}

fn colour(outcome: &Outcome) -> Color {
    if outcome.has_passed { PASSED } else { FAILED }
}

pub fn refresh(baked: BakedLevel, mut results: ResMut<CheckResults>) {
    results.poll();
    let level = &baked.current.level;
    let has_work = !level.checks.is_empty() || !results.all().is_empty();
    if baked.is_ready() && has_work && results.is_due(&baked.pathfinder, level.checks.clone()) {
        let (level, pathfinder) = (level.clone(), baked.pathfinder.clone());
        results.job = Job::start(move || {
            let outcomes = level.run_checks(pathfinder.world()).unwrap_or_default();
            level.checks.into_iter().zip(outcomes).collect()
        });
    }
}

pub fn draw(results: Res<CheckResults>, mut lines: Gizmos) {
    let lift = Vec3::Y * 0.15;
    for (check, outcome) in results.all() {
        lines.linestrip(outcome.path.waypoints.iter().map(|&point| point + lift), colour(outcome));
        for end in [check.from, check.to] {
            lines.circle(horizontal_at(end + lift), 0.5, colour(outcome));
        }
    }
}

fn summary(check: &Check, outcome: &Outcome) -> String {
    format!("It must be {}, {} it is {outcome}.", check.must_be, if outcome.has_passed { "and" } else { "but" })
}

pub fn checks_section(
    InMut(ui): InMut<Ui>,
    (results, current): (Res<CheckResults>, Res<CurrentLevel>),
    (pins, way): (Res<Pins>, Res<WayView>),
    mut form: Local<NewCheck>,
    mut edits: MessageWriter<EditRequest>,
    mut questions: MessageWriter<AskWhy>,
) {
    // For a moment after an edit, the results are of another list.
    let can_remove = current.draft.is_ok() && results.all().iter().map(|own| &own.0).eq(&current.level.checks);
    for (index, (check, outcome)) in results.all().iter().enumerate() {
        ui.horizontal(|ui| {
            theme::swatch(ui, colour(outcome));
            if ui.add_enabled(can_remove, egui::Button::new("×").small()).on_hover_text("Remove it").clicked() {
                edits.write(EditRequest::Apply(Edit::Remove(Item::Check(index))));
            }
            let name = ui.add(egui::Button::new(&check.name).frame(false).truncate());
            if name.on_hover_text("Put the pins at its ends").clicked() {
                questions.write(AskWhy([check.from, check.to]));
            }
        });
        let text = summary(check, outcome);
        _ = if outcome.has_passed { ui.weak(text) } else { theme::error(ui, text) };
    }
    match (&current.draft, pins.0) {
        (Err(reason), _) => _ = ui.weak(format!("No check can be pinned: {reason}.")),
        (Ok(_), Some([from, to])) => {
            let must_be = form.show(ui, &way);
            let check = must_be.map(|must_be| Check::new(std::mem::take(&mut form.name).trim(), from, to, must_be));
            edits.write_batch(check.map(|check| EditRequest::Apply(Edit::AddCheck(check))));
        }
        (Ok(_), None) => {}
    }
}

/// What has been typed for the next check.
#[derive(Default)]
pub struct NewCheck {
    name: String,
    metres: Option<f32>,
}

impl NewCheck {
    /// Returns what the route must be, if the user has pinned it.
    fn show(&mut self, ui: &mut Ui, way: &WayView) -> Option<Expectation> {
        ui.add_space(4.0);
        let name = egui::TextEdit::singleline(&mut self.name).hint_text("A name for this route");
        ui.add(name.desired_width(f32::INFINITY));
        let length = if let Some(Answer::Open(outcome)) = &way.value { outcome.path.length } else { 0.0 };
        let mut metres = self.metres.unwrap_or((length * LENGTH_ALLOWANCE).ceil().max(1.0));
        let mut chosen = None;
        ui.horizontal(|ui| {
            ui.label("Keep it");
            let choices =
                [("open", Expectation::Open), ("shut", Expectation::Shut), ("under", Expectation::Under(metres))];
            for (name, must_be) in choices {
                let tip = format!("Check after each bake that the way between the pins is {must_be}");
                chosen = chosen.or(ui.button(name).on_hover_text(tip).test_id(name).clicked().then_some(must_be));
            }
            if ui.add(egui::DragValue::new(&mut metres).range(0.1..=1e6).suffix(" m")).changed() {
                self.metres = Some(metres);
            }
        });
        self.metres = self.metres.filter(|_| chosen.is_none());
        chosen
    }
}

pub fn checks_banner(
    InMut(ui): InMut<Ui>,
    (results, tab): (Res<CheckResults>, Res<Tab>),
    mut questions: MessageWriter<AskWhy>,
) {
    let mut failures = results.all().iter().filter(|(_, outcome)| !outcome.has_passed && *tab != Tab::Why);
    let Some((check, outcome)) = failures.next() else { return };
    let title = match failures.count() {
        0 => "A check fails".to_owned(),
        others => format!("{} checks fail", others + 1),
    };
    theme::banner(ui, theme::error_text(&title), |ui| {
        ui.label(format!("{}: {}", check.name, summary(check, outcome)));
        if ui.button("Why?").on_hover_text("Open it on the Why tab").test_id("why check").clicked() {
            questions.write(AskWhy([check.from, check.to]));
        }
    });
}
