//! The selected NPC's card: what it is doing, its own algorithm, and its path's statistics.

use bevy::ecs::query::QueryData;
use wayglass::Handover;

use super::manual_control::ToggleSteering;
use super::npc::Npc;
use crate::cli::counted;
use crate::sandbox::prelude::*;
use crate::sandbox::shared::search_widgets::{algorithm_menu, caveats};
use crate::sandbox::view::FollowCamera;

/// In a window no larger than this many logical pixels, the statistics start folded, or they would cover the level.
const SMALL_WINDOW: f32 = 500.0;

/// The widest radius that the card offers, in metres.
const MAX_RADIUS: f32 = 2.0;

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Card {
    entity: Entity,
    npc: &'static Npc,
    progress: &'static AgentProgress,
    agent: &'static mut NavAgent,
    link: Option<&'static OnLink>,
    target: Option<&'static Follow>,
    has_order: Has<Goal>,
    is_steered: Has<Drive>,
    is_stopped: Has<NavStopped>,
}

pub fn show(
    mut contexts: EguiContexts,
    mut agents: Query<Card>,
    npcs: Query<&Npc>,
    (selection, pathfinder): (Res<Selection>, Res<Pathfinder>),
    mut toggles: MessageWriter<ToggleSteering>,
    mut follow: ResMut<FollowCamera>,
    mut commands: Commands,
) {
    let selected = selection.single().and_then(|npc| agents.get_mut(npc).ok());
    let Some(card) = selected else { return };
    let CardItem { entity, npc, progress, mut agent, link, target, has_order, mut is_steered, mut is_stopped } = card;
    let is_riding = link.is_some_and(|link| link.0.kind == LinkKind::Ride);
    let chase = target.map(|follow| Behaviour::Chase(follow.target));
    let Ok(context) = contexts.ctx_mut() else { return };
    egui::Area::new("npc".into()).anchor(egui::Align2::RIGHT_TOP, [-10.0, 10.0]).show(context, |ui| {
        theme::card().show(ui, |ui| {
            ui.set_width(210.0);
            ui.horizontal(|ui| {
                theme::swatch(ui, npc.colour);
                ui.add(egui::Label::new(egui::RichText::new(&npc.name).size(16.0).strong()).truncate());
            });
            let routine = describe(chase.as_ref().unwrap_or(&npc.routine), &npcs);
            ui.weak(if has_order { "On your errand" } else { &routine });
            let stop = ui.checkbox(&mut is_stopped, "Stop").on_hover_text("It stands, and keeps its orders");
            match stop.test_id("stop").changed() {
                true if is_stopped => _ = commands.entity(entity).stop(),
                true => _ = commands.entity(entity).resume(),
                false => {}
            }
            let steer = ui.checkbox(&mut is_steered, "Steer with WASD");
            if steer.on_hover_text("Walk it yourself (T)").test_id("steer").changed() {
                toggles.write(ToggleSteering);
            }
            let mut is_followed = follow.0;
            let checkbox = ui.checkbox(&mut is_followed, "Follow with the camera");
            checkbox.on_hover_text("Keep it in the middle of the view (F)").test_id("follow");
            follow.set_if_neq(FollowCamera(is_followed));
            algorithm_menu(ui, "own algorithm", Some("Everyone's algorithm"), &mut agent.algorithm);
            caveats(ui, pathfinder.options(), agent.algorithm.as_slice());
            ui.separator();
            let has_room = context.content_rect().size().min_elem() > SMALL_WINDOW;
            let baked = pathfinder.world().settings().agent;
            let body = egui::CollapsingHeader::new("Body").show_unindented(ui, |ui| body(ui, &mut agent, baked));
            body.header_response.on_hover_text("Its speed, acceleration and radius").test_id("body");
            let manners = egui::CollapsingHeader::new("Among others").show_unindented(ui, |ui| manners(ui, &mut agent));
            manners.header_response.on_hover_text("How it shares the floor").test_id("manners");
            let header = egui::CollapsingHeader::new("Path").id_salt(has_room).default_open(has_room);
            let header = header.show_unindented(ui, |ui| {
                let grid = egui::Grid::new("statistics").min_col_width(100.0);
                grid.show(ui, |ui| path_statistics(ui, progress, is_riding));
            });
            header.header_response.on_hover_text("The figures of its latest search");
            if let Some(handover) = progress.path().and_then(|path| path.handover) {
                ui.colored_label(theme::ACCENT, format!("{handover}."));
            }
        });
    });
}

fn body(ui: &mut egui::Ui, agent: &mut NavAgent, baked: AgentSize) {
    ui.spacing_mut().slider_width = 76.0;
    let slider = |value, range| egui::Slider::new(value, range).clamping(egui::SliderClamping::Edits).max_decimals(2);
    let mut size = agent.size.unwrap_or(baked);
    let radii = baked.radius.min(size.radius)..=MAX_RADIUS.max(size.radius);
    ui.add(slider(&mut agent.speed, 0.2..=12.0).text("Speed")).on_hover_text("In metres a second").test_id("speed");
    ui.add(slider(&mut agent.acceleration, 0.5..=50.0).logarithmic(true).text("Acceleration"))
        .on_hover_text("In metres a second, each second");
    // Each radius needs a widened world, so the slider moves in steps.
    let radius = ui.add(slider(&mut size.radius, radii).step_by(0.05).text("Radius"));
    if radius.on_hover_text("In metres. For less than the baked radius, bake again").test_id("own radius").changed() {
        agent.size = Some(size).filter(|&size| size != baked);
    }
}

fn manners(ui: &mut egui::Ui, agent: &mut NavAgent) {
    let priority =
        ui.add(egui::Slider::new(&mut agent.priority, 0..=9).clamping(egui::SliderClamping::Edits).text("Priority"));
    priority.on_hover_text("NPCs with a lower priority make way for it");
    let distance = egui::Slider::new(&mut agent.stop_distance, 0.0..=10.0).clamping(egui::SliderClamping::Edits);
    ui.add(distance.suffix(" m").text("Stop at")).on_hover_text("How far short of a goal it stops");
    let holds = ui.checkbox(&mut agent.holds_ground, "Hold its ground");
    holds.on_hover_text("Nobody can push it while it stands").test_id("holds ground");
}

fn describe(routine: &Behaviour<Entity>, npcs: &Query<&Npc>) -> String {
    let name = |other: &Entity| npcs.get(*other).map_or("nobody", |other| &other.name);
    match routine {
        Behaviour::Patrol(stops) => format!("Patrols {}, there and back", counted(stops.len(), "point")),
        Behaviour::Loop(stops) => format!("Patrols {} in a loop", counted(stops.len(), "point")),
        Behaviour::Wander { .. } => "Wanders".to_owned(),
        Behaviour::Schedule(times) => format!("Goes to {} by the clock", counted(times.len(), "place")),
        Behaviour::Chase(other) => format!("Chases {}", name(other)),
        Behaviour::Escort(other) => format!("Escorts {}", name(other)),
        Behaviour::Formation { leader, .. } => format!("Marches behind {}", name(leader)),
        Behaviour::Cover { threat, .. } => format!("Hides from {}", name(threat)),
        _ => "Stands".to_owned(),
    }
}

fn path_statistics(ui: &mut egui::Ui, progress: &AgentProgress, is_riding: bool) {
    let mut row = |name: &str, value: String, tip: &str| {
        ui.weak(name).on_hover_text(tip);
        ui.label(value);
        ui.end_row();
    };
    let state = match progress.state() {
        AgentState::Stuck => "stuck",
        AgentState::Stopped => "stopped",
        _ if progress.is_waiting() => "waiting its turn",
        _ if is_riding => "riding",
        AgentState::Planning => "planning",
        AgentState::Moving => "walking",
        AgentState::Arrived => "arrived",
        AgentState::Failed(status) => status.name(),
        _ => "idle",
    };
    row("State", state.to_owned(), "What it is doing");
    let Some(path) = progress.path() else { return };
    row("Found by", path.algorithm.to_string(), "The algorithm that found this path");
    row("Length", format!("{:.2} m", path.length), "Of the whole path, in plan view");
    row("Cost", format!("{:.2}", path.cost), "Each metre at the cost of its area, and each link at its own");
    let cheapest = if path.is_cheapest { "guaranteed" } else { "not guaranteed" };
    row("Cheapest", cheapest.to_owned(), "On the grid or the mesh that was searched");
    row("Left to walk", format!("{:.2} m", progress.remaining_distance()), "In plan view");
    row("Waypoints", path.waypoints.len().to_string(), "One at each turn, and more where the floor rises or falls");
    if matches!(path.handover, Some(Handover::FlowField(_))) {
        return row("Search", "shared".to_owned(), "The path was read from the flow field of its horde");
    }
    if path.is_cached {
        return row("Search", "from the cache".to_owned(), "This way, or the way back, was found before");
    }
    row("Expanded", path.counters.expanded.to_string(), "Nodes whose successors were generated");
    row("Most open", path.counters.open_peak.to_string(), "The most nodes that waited at once");
    // A browser's clock may not tick during a search.
    let time =
        if path.elapsed.is_zero() { "too short to time".into() } else { format!("{} µs", path.elapsed.as_micros()) };
    row("Search time", time, "For the whole request");
}
