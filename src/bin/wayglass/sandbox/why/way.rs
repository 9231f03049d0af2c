//! The way between the pins that breaks the fewest rules, its breaks in the level, and buttons for their remedies.

use wayglass::explain::{Break, Cause, ExplainError, Outcome, Way};
use wayglass::level::{Check, Edit, Expectation};

use super::verdict::LevelSurvey;
use crate::cli::{NO_BREAKS, counted};
use crate::sandbox::compare::Pins;
use crate::sandbox::levels::{CurrentLevel, EditRequest};
use crate::sandbox::prelude::*;
use crate::sandbox::view::{FrameCamera, Picker};

const OPEN: Color = Color::srgb(0.1, 0.35, 0.95);
const BROKEN_WAY: Color = Color::srgb(1.0, 0.82, 0.4);
const BREAK: Color = Color::srgb(0.95, 0.12, 0.1);

/// How far above a break its label stands, as a share of the camera's distance.
const LABEL_HEIGHT: f32 = 0.07;

/// How much of the level round a break comes into view when it is clicked, in metres.
const CLOSE_UP: f32 = 5.0;

#[derive(Resource, Default, Deref, DerefMut)]
pub struct WayView(Computed<[Vec3; 2], Answer>);

pub enum Answer {
    Open(Box<Outcome>),
    Shut(Result<Way, ExplainError>),
}

impl WayView {
    pub fn breaks(&self) -> &[Break] {
        match &self.value {
            Some(Answer::Shut(Ok(way))) => &way.breaks,
            _ => &[],
        }
    }
}

pub fn take_questions(mut questions: MessageReader<AskWhy>, mut pins: ResMut<Pins>, mut tab: ResMut<Tab>) {
    if let Some(&AskWhy(ends)) = questions.read().last() {
        (pins.0, *tab) = (Some(ends), Tab::Why);
    }
}

pub fn refresh(
    (tab, pins): (Res<Tab>, Res<Pins>),
    (pathfinder, survey): (Res<Pathfinder>, Res<LevelSurvey>),
    mut view: ResMut<WayView>,
) {
    view.poll();
    let is_wanted = *tab == Tab::Why && survey.is_for(&pathfinder, &());
    let (Some(ends @ [start, goal]), Some(survey)) = (pins.0.filter(|_| is_wanted), &survey.value) else { return };
    if view.is_due(&pathfinder, ends) {
        let (pathfinder, survey) = (pathfinder.clone(), survey.clone());
        view.job = Job::start_in_slices(|_| async move {
            let outcome = Check::new("", start, goal, Expectation::Open).run(&pathfinder);
            Some(match survey {
                _ if outcome.has_passed => Answer::Open(outcome.into()),
                Ok(mut survey) => Answer::Shut(survey.way_in_slices(&outcome.request).await),
                Err(error) => Answer::Shut(Err(error)),
            })
        });
    }
}

pub fn draw(view: Res<WayView>, overlays: Res<NavOverlays>, mut markers: Markers) {
    match &view.value {
        Some(Answer::Open(outcome)) => markers.linestrip(outcome.path.waypoints.iter().copied(), OPEN),
        Some(Answer::Shut(Ok(way))) => markers.linestrip(way.waypoints.iter().copied(), BROKEN_WAY),
        _ => {}
    }
    let height = LABEL_HEIGHT * overlays.view_distance;
    for own in view.breaks() {
        markers.circle(horizontal_at(own.at), height * 0.16, BREAK);
        markers.line(own.at, own.at + Vec3::Y * height, BREAK);
    }
}

/// A label that would cover an earlier one moves up.
pub fn label_breaks(
    mut contexts: EguiContexts,
    (view, overlays, owner): (Res<WayView>, Res<NavOverlays>, Res<InputOwner>),
    picker: Picker,
) {
    let (Ok(context), Some(area)) = (contexts.ctx_mut(), owner.free_area) else { return };
    let painter = context.layer_painter(egui::LayerId::background()).with_clip_rect(area);
    let mut occupied: Vec<egui::Rect> = Vec::new();
    for (number, own) in (1..).zip(view.breaks()) {
        let Some(top) = picker.to_pixel(own.at + Vec3::Y * LABEL_HEIGHT * overlays.view_distance) else { continue };
        let text = format!("{number}. {own}");
        let text = painter.layout_no_wrap(text, egui::FontId::proportional(12.5), egui::Color32::WHITE);
        let mut rect = egui::Rect::from_center_size(egui::pos2(top.x, top.y), text.size()).expand(4.0);
        while occupied.iter().any(|other| other.intersects(rect)) {
            rect = rect.translate(egui::vec2(0.0, -4.0));
        }
        occupied.push(rect);
        painter.rect_filled(rect, 4, egui::Color32::from_rgb(170, 25, 20));
        painter.galley(rect.shrink(4.0).min, text, egui::Color32::WHITE);
    }
}

pub fn way_section(
    InMut(ui): InMut<Ui>,
    (view, current): (Res<WayView>, Res<CurrentLevel>),
    mut settings: ResMut<BakeSettings>,
    mut edits: MessageWriter<EditRequest>,
    mut frame: MessageWriter<FrameCamera>,
) {
    match &view.value {
        None => ui.weak("Looking for a way between the pins…"),
        Some(Answer::Open(outcome)) => ui.label(format!("The way between the pins is {outcome}.")),
        Some(Answer::Shut(Err(error))) => theme::error(ui, format!("There is no path, and {error}.")),
        Some(Answer::Shut(Ok(way))) if way.breaks.is_empty() => theme::error(ui, as_sentence(NO_BREAKS)),
        Some(Answer::Shut(Ok(way))) => {
            ui.label(format!("There is no path. The best way breaks {}.", counted(way.breaks.len(), "rule")))
        }
    };
    for (number, own) in (1..).zip(view.breaks()) {
        ui.add_space(4.0);
        theme::error(ui, format!("{number}. {}", as_sentence(&own.to_string())));
        ui.horizontal_wrapped(|ui| {
            if let Some(value) = own.setting {
                let unit = if own.cause == Cause::Slope { "°" } else { " m" };
                let button = ui.button(format!("Try {} {value}{unit}", own.cause.setting()));
                if button.on_hover_text("Bake again with this setting").test_id("try setting").clicked() {
                    *settings = own.relax(*settings);
                }
            }
            if let Some(link) = own.link.filter(|_| current.draft.is_ok()) {
                let button = ui.button("Add a link").on_hover_text("Lead past it. This edits the scene");
                if button.test_id("add link").clicked() {
                    edits.write(EditRequest::Apply(Edit::AddLink(link)));
                }
            }
            if ui.button("Show").on_hover_text("Move the camera there").test_id("show break").clicked() {
                frame.write(FrameCamera::Points(vec![own.at - CLOSE_UP, own.at + CLOSE_UP]));
            }
        });
    }
}
