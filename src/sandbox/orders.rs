//! Selecting NPCs and telling them what to do, and the marks that show it on the ground.

use std::f32::consts::FRAC_PI_2;

use bevy::math::FloatOrd;
use bevy::prelude::*;
use wayglass::level::Edit;
use wayglass::plugin::{Goal, NavAgent};
use wayglass::{BakeSettings, PathRequest, PathStatus, Pathfinder};

use super::editor::{Editor, Request};
use super::lab::{Tab, is_alive};
use super::npcs::{Npc, with_stop};
use super::picking::Picker;
use super::pointer::{Gesture, GestureStage};
use super::{Phase, Stage, errands};

pub fn plugin(app: &mut App) {
    let line = GizmoLineConfig { width: 3.0, ..default() };
    app.init_resource::<Selection>()
        .init_resource::<Notice>()
        .add_message::<Order>()
        .insert_gizmo_config(Marks, GizmoConfig { line, depth_bias: -1.0, ..default() })
        .add_systems(
            Update,
            (
                (deselect, point.run_if(resource_equals(Tab::Npcs))).chain().in_set(Phase::Input),
                (obey, add_stop, expire).chain().in_set(Phase::Act),
                draw_marks.run_if(is_alive).in_set(Phase::Show),
            ),
        );
}

/// Each is for the selected NPCs, or else for the nearest.
#[derive(Message, Clone, Copy)]
pub enum Order {
    Send(Vec3),
    AddStop(Vec3),
}

#[derive(Resource, Default)]
pub struct Selection {
    pub npcs: Vec<Entity>,
    /// The box that is being dragged, in logical pixels.
    pub dragged: Option<Rect>,
}

impl Selection {
    pub fn only(&self) -> Option<Entity> {
        self.npcs.first().copied().filter(|_| self.npcs.len() == 1)
    }
}

/// The answer to the last thing that the user did. It is shown for a few seconds.
#[derive(Resource, Default)]
pub struct Notice {
    pub text: String,
    pub is_trouble: bool,
    /// Where an order pointed, if it was refused.
    refused_at: Option<Vec3>,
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

fn expire(mut notice: ResMut<Notice>, time: Res<Time<Real>>) {
    notice.seconds_left -= time.delta_secs();
}

/// Thick lines that show through everything.
#[derive(Default, Reflect, GizmoConfigGroup)]
pub struct Marks;

fn deselect(
    keys: Res<ButtonInput<KeyCode>>,
    tab: Res<Tab>,
    npcs: Query<(), With<Npc>>,
    mut selection: ResMut<Selection>,
) {
    let keeps = !keys.just_pressed(KeyCode::Escape) && tab.is_alive();
    selection.npcs.retain(|&npc| keeps && npcs.contains(npc));
}

fn point(
    mut gestures: MessageReader<Gesture>,
    picker: Picker,
    mut selection: ResMut<Selection>,
    mut orders: MessageWriter<Order>,
) {
    for gesture in gestures.read() {
        selection.dragged = Some(Rect::from_corners(gesture.from, gesture.to));
        match (gesture.stage, picker.npc(gesture.from).filter(|_| !gesture.with_shift)) {
            (GestureStage::Drag, _) => continue,
            (GestureStage::Drop, _) => selection.npcs = picker.npcs_in(Rect::from_corners(gesture.from, gesture.to)),
            (GestureStage::Click, Some(npc)) => selection.npcs = vec![npc],
            (GestureStage::Click, None) => {
                orders.write_batch(picker.point(gesture.from).map(if gesture.with_shift {
                    Order::AddStop
                } else {
                    Order::Send
                }));
            }
        }
        selection.dragged = None;
    }
}

type Candidates<'w, 's> = Query<'w, 's, (Entity, &'static mut Npc, &'static NavAgent, &'static Transform)>;

/// The floor at a point, and those whom an order is for and who can get there, the nearest first.
fn party(
    point: Vec3,
    npcs: &Candidates,
    selection: &Selection,
    pathfinder: &Pathfinder,
) -> Result<(Vec3, Vec<Entity>), String> {
    let mut candidates: Vec<_> =
        npcs.iter().filter(|(entity, ..)| selection.npcs.is_empty() || selection.npcs.contains(entity)).collect();
    candidates.sort_by_key(|(.., transform)| FloatOrd(transform.translation.distance(point)));
    let can_reach = |agent: &NavAgent, position: Vec3| {
        let sized = agent.size.map_or(Some(pathfinder.clone()), |size| pathfinder.for_size(size));
        sized.is_some_and(|pathfinder| {
            pathfinder.can_reach(&PathRequest::new(position, point).with_filter(agent.filter))
        })
    };
    let able = candidates.iter().filter(|(_, _, agent, transform)| can_reach(agent, transform.translation));
    let able: Vec<Entity> = able.map(|&(entity, ..)| entity).take(selection.npcs.len().max(1)).collect();
    let cause = match pathfinder.world().nearest_point(point) {
        Some(floor) if !able.is_empty() => return Ok((floor, able)),
        Some(_)
            if candidates
                .iter()
                .all(|(.., transform)| pathfinder.world().nearest_point(transform.translation).is_none()) =>
        {
            PathStatus::StartOffMesh.explanation()
        }
        Some(_) => "it is walkable, but no door, step, slope or link that will do leads to it",
        None => "there is no floor near it that is level, wide and high enough",
    };
    let who = selection.only().and_then(|npc| npcs.get(npc).ok()).map_or("An NPC", |(_, npc, ..)| &npc.name);
    Err(format!("{who} cannot go there: {cause}."))
}

fn obey(
    mut orders: MessageReader<Order>,
    npcs: Candidates,
    selection: Res<Selection>,
    pathfinder: Res<Pathfinder>,
    mut notice: ResMut<Notice>,
    mut commands: Commands,
) {
    for &order in orders.read() {
        let Order::Send(point) = order else { continue };
        match party(point, &npcs, &selection, &pathfinder) {
            Ok((goal, party)) => {
                errands::send(&party, goal, pathfinder.world().settings().agent.radius, &mut commands);
                let leader = npcs.get(party[0]).map_or("An NPC", |(_, npc, ..)| &npc.name);
                notice.say(if party.len() == 1 {
                    format!("{leader} is on the way.")
                } else {
                    format!("{leader} leads a party of {}.", party.len())
                });
            }
            Err(refusal) => notice.complain(refusal, Some(point)),
        }
    }
}

/// A resident's route is part of the scene, so that is an edit.
fn add_stop(
    mut orders: MessageReader<Order>,
    mut npcs: Candidates,
    selection: Res<Selection>,
    (pathfinder, stage, editor): (Res<Pathfinder>, Res<Stage>, Res<Editor>),
    mut notice: ResMut<Notice>,
    mut requests: MessageWriter<Request>,
) {
    for &order in orders.read() {
        let Order::AddStop(point) = order else { continue };
        let found =
            party(point, &npcs, &selection, &pathfinder).map_err(|refusal| notice.complain(refusal, Some(point)));
        let Some((stop, (_, mut npc, _, transform))) =
            found.ok().and_then(|(stop, party)| Some((stop, npcs.get_mut(party[0]).ok()?)))
        else {
            continue;
        };
        notice.say(format!("{} has a new patrol point.", npc.name));
        match npc.resident.filter(|_| editor.refusal().is_none()) {
            Some((number, _)) => {
                _ = requests.write(Request::Do(Edit::SetRoute(
                    number,
                    with_stop(&stage.level.npcs[number].route, transform.translation, stop),
                )))
            }
            None => npc.routine = with_stop(&npc.routine, transform.translation, stop),
        }
    }
}

pub fn flat(point: Vec3) -> Isometry3d {
    Isometry3d::new(point, Quat::from_rotation_x(FRAC_PI_2))
}

fn draw_marks(
    npcs: Query<(&Transform, &Npc)>,
    errands: Query<&Goal, With<Npc>>,
    selection: Res<Selection>,
    notice: Res<Notice>,
    settings: Res<BakeSettings>,
    time: Res<Time<Real>>,
    mut marks: Gizmos<Marks>,
) {
    let (white, orange, red) = (Color::WHITE, Color::srgb(1.0, 0.5, 0.1), Color::srgb(0.95, 0.15, 0.15));
    let size = settings.agent.height / 4.0;
    let pulse = 1.0 + 0.15 * (time.elapsed_secs() * 6.0).sin();
    for &Goal(goal) in &errands {
        marks.circle(flat(goal), size * 1.3 * pulse, orange);
        marks
            .arrow(goal + Vec3::Y * size * (3.0 + pulse), goal + Vec3::Y * size * pulse * 0.5, orange)
            .with_tip_length(size);
    }
    for (transform, npc) in npcs.iter_many(&selection.npcs) {
        marks.circle(flat(transform.translation), size * 1.3, white).resolution(16);
        for stop in npc.routine.points().into_iter().filter(|_| selection.only().is_some()) {
            let top = stop + Vec3::Y * size * 3.0;
            marks.linestrip([stop, top, top + Vec3::new(1.2, -0.5, 0.0) * size, top - Vec3::Y * size], white);
        }
    }
    if let Some(point) = notice.refused_at.filter(|_| notice.is_showing()) {
        for arm in [Vec3::new(1.0, 0.0, 1.0), Vec3::new(1.0, 0.0, -1.0)] {
            marks.line(point - arm * size, point + arm * size, red);
        }
    }
}
