//! Applies an edit to a parsed scene.

use glam::{Vec3, Vec3Swizzles};

use super::edit::{Edit, Item, Obstacle};
use super::schema::{self, Object, Scene, placed};
use super::values::{Cost, NotNegative, Number, Positive, Stop, Triple, rounded, triple, vec3};
use crate::common::area::AreaType;
use crate::common::convex;
use crate::common::files::Fault;
use crate::common::link::Link;
use crate::common::math;
use crate::common::settings::{AgentSize, BakeSettings};
use crate::common::zone::Zone;
use crate::level_types::{Check, Level};

/// Added obstacles look like wooden crates.
const OBSTACLE_COLOUR: &str = "#c98f4e";

/// Added walls look like stone.
const WALL_COLOUR: &str = "#b9b2a6";

/// The speed of an added platform, in metres a second.
const PLATFORM_SPEED: f32 = 1.5;

/// How long an added platform waits at each end, in seconds. It is enough for a few agents to leave and to board.
const PLATFORM_PAUSE: f32 = 8.0;

/// In metres.
const DECK_THICKNESS: f32 = 0.2;

fn nth<T>(items: &mut [T], index: usize) -> Result<&mut T, Fault> {
    let count = items.len();
    items.get_mut(index).ok_or_else(|| Fault::new(format!("an edit names number {index} of only {count}")))
}

fn remove<T>(items: &mut Vec<T>, index: usize) -> Result<(), Fault> {
    nth(items, index)?;
    items.remove(index);
    Ok(())
}

fn area_name(area: AreaType, level: &Level) -> Result<String, Fault> {
    let name = level.area_types().find(|&(other, _)| other == area).map(|(_, name)| name.to_owned());
    name.ok_or_else(|| Fault::new(format!("the scene has no name for the area type {area:?}")))
}

impl Scene {
    /// `level` is what the scene built before this edit.
    pub(super) fn apply(&mut self, edit: Edit, level: &Level) -> Result<(), Fault> {
        match edit {
            Edit::AddObstacle { shape, at } => self.objects.push(shape.object(triple(at))),
            Edit::AddProp { shape, at } => self.obstacles.push(shape.object(triple(at))),
            Edit::AddOutline { points, height } => self.obstacles.push(prism_around(&points, height)),
            Edit::AddPlatform { track, side } => self.movers.push(schema::Mover {
                track: track.map(|point| self.stop(point)).into(),
                speed: Positive(PLATFORM_SPEED),
                objects: vec![
                    Obstacle::Box(Vec3::new(side, DECK_THICKNESS, side)).object(triple(Vec3::NEG_Y * DECK_THICKNESS)),
                ],
                name: "Platform".to_owned(),
                pause: NotNegative(PLATFORM_PAUSE),
                rideable: true,
            }),
            Edit::AddWall { ends: [from, to], height, thickness } => self.objects.push(Object::Wall(schema::Wall {
                from: triple(from),
                to: triple(to),
                height: Positive(height),
                thickness: Some(Positive(thickness)),
                colour: Some(WALL_COLOUR.to_owned()),
                ..Default::default()
            })),
            Edit::AddCheck(Check { name, from, to, must_be }) => {
                self.checks.push(schema::Check { name, must_be, from: self.stop(from), to: self.stop(to) })
            }
            Edit::Resize(item, size) => self.resize(item, size, level)?,
            Edit::SetCost(area, cost) => _ = self.costs.insert(area_name(area, level)?, Cost(cost)),
            Edit::AddDoor([from, to]) => {
                self.doors.push(schema::Door { from: triple(from), to: triple(to), ..Default::default() })
            }
            Edit::AddZone(zone) => self.areas.push(self.zone(&zone, level)?),
            Edit::AddLink(link @ Link { kind, two_way, tag, .. }) => {
                let ([from, to], width) = (link.ends().map(triple), NotNegative(link.width()));
                let (cost, max_radius) = (link.cost.map(NotNegative), link.max_radius.map(Positive));
                self.links.push(schema::Link { kind, from, to, two_way, cost, tag, width, max_radius });
            }
            Edit::AddNpc(at, route) => {
                let mut names = (1..).map(|number| format!("Newcomer {number}"));
                let name = names.find(|name| level.npcs.iter().all(|npc| npc.name != *name)).unwrap_or_default();
                let route = self.route(route, &level.npcs);
                self.npcs.push(schema::Npc { name, route, at: Some(self.stop(at)), ..Default::default() });
            }
            Edit::Move { item, pivot, turn, shift } => self.move_item(item, level, pivot, turn, shift)?,
            Edit::Remove(item) => self.remove_item(item, level)?,
            Edit::SetDoorOpenable(door, is_openable) => {
                let door = nth(&mut self.doors, door)?;
                (door.openable, door.key) = (is_openable, door.key.filter(|_| is_openable));
            }
            Edit::SetDoor(door, is_open) => nth(&mut self.doors, door)?.open = is_open,
            Edit::SetRoute(npc, route) => {
                let (entry, route) = (self.split_group(npc, level)?, self.route(route, &level.npcs));
                self.npcs[entry].route = route;
            }
            Edit::SetSettings(settings) => self.set_settings(&settings),
        }
        Ok(())
    }

    fn zone(&self, zone: &Zone, level: &Level) -> Result<schema::Zone, Fault> {
        Ok(schema::Zone {
            kind: area_name(zone.area, level)?,
            points: zone.points.iter().map(|&point| self.stop(point)).collect(),
            width: zone.width.map(Positive),
            depth: Some(NotNegative(zone.depth)).filter(|_| zone.depth != Zone::outline(zone.area, []).depth),
        })
    }

    fn set_settings(&mut self, settings: &BakeSettings) {
        let (own, agent, default) = (&mut self.settings, settings.agent, AgentSize::default());
        let if_changed = |value: f32, default: f32| Some(value).filter(|&value| value != default);
        (own.radius, own.height) = (if_changed(agent.radius, default.radius), if_changed(agent.height, default.height));
        (own.step, own.slope) = (if_changed(agent.step, default.step), if_changed(agent.slope, default.slope));
        (own.cell, own.tile, own.drop, own.jump) = (settings.cell, settings.tile, settings.drop, settings.jump);
        own.bounds = settings.bounds.map(|corners| corners.map(triple).into());
        (own.two_sided, own.min_island, own.jump_up) = (settings.two_sided, settings.min_island, settings.jump_up);
        own.keep_from = settings.keep_from().iter().copied().map(triple).collect();
    }

    /// Turns an item about `pivot` by `turn` degrees, and then shifts it.
    fn move_item(&mut self, item: Item, level: &Level, pivot: Vec3, turn: f32, shift: Vec3) -> Result<(), Fault> {
        let rotation = math::rotation(Vec3::Y, turn.to_radians());
        let transform = |point: Vec3| pivot + rotation * (point - pivot) + shift;
        let move_all =
            |points: [&mut Triple; 2]| points.into_iter().for_each(|point| *point = triple(transform(vec3(*point))));
        let stops = |points: &[Vec3]| points.iter().map(|&point| Stop::Point(triple(transform(point)))).collect();
        match item {
            Item::Object(object) => nth(&mut self.objects, object)?.move_by(turn, &transform),
            Item::Prop(prop) => nth(&mut self.obstacles, prop)?.move_by(turn, &transform),
            Item::Door(door) => nth(&mut self.doors, door).map(|door| move_all([&mut door.from, &mut door.to]))?,
            Item::Link(link) => nth(&mut self.links, link).map(|link| move_all([&mut link.from, &mut link.to]))?,
            Item::Mover(mover) => {
                nth(&mut self.movers, mover).map(|own| own.track = stops(&level.movers[mover].track))?
            }
            Item::Zone(zone) => nth(&mut self.areas, zone).map(|own| own.points = stops(&level.zones[zone].points))?,
            Item::Check(check) => nth(&mut self.checks, check).map(|own| {
                let ends = [level.checks[check].from, level.checks[check].to];
                [own.from, own.to] = ends.map(|end| Stop::Point(triple(transform(end))));
            })?,
            Item::Npc(npc) => {
                let entry = self.split_group(npc, level)?;
                self.npcs[entry].at = Some(Stop::Point(triple(transform(level.npcs[npc].start))));
            }
        }
        Ok(())
    }

    fn remove_item(&mut self, item: Item, level: &Level) -> Result<(), Fault> {
        match item {
            Item::Object(object) => remove(&mut self.objects, object),
            Item::Prop(prop) => remove(&mut self.obstacles, prop),
            Item::Door(door) => remove(&mut self.doors, door),
            Item::Mover(mover) => remove(&mut self.movers, mover),
            Item::Zone(zone) => remove(&mut self.areas, zone),
            Item::Link(link) => remove(&mut self.links, link),
            Item::Check(check) => remove(&mut self.checks, check),
            Item::Npc(npc) => {
                use schema::Route::*;
                let entry = self.split_group(npc, level)?;
                let removed = self.npcs.remove(entry).name;
                for other in &mut self.npcs {
                    if let Chase(name) | Escort(name) | Formation { leader: name, .. } | Cover { from: name, .. } =
                        &other.route
                        && *name == removed
                    {
                        other.route = Stand;
                    }
                }
                Ok(())
            }
        }
    }

    /// Splits an NPC's group into one entry for each member, each with its own start. Returns the index of the NPC's
    /// entry.
    fn split_group(&mut self, npc: usize, level: &Level) -> Result<usize, Fault> {
        let mut first = 0;
        for entry in 0..self.npcs.len() {
            let group = self.npcs[entry].clone();
            if npc < first + group.member_count() {
                let entry_for = |member: &crate::level_types::Npc| schema::Npc {
                    name: member.name.clone(),
                    at: Some(self.stop(member.start)),
                    count: None,
                    spread: None,
                    ..group.clone()
                };
                let members: Vec<schema::Npc> =
                    level.npcs[first..][..group.member_count()].iter().map(entry_for).collect();
                self.npcs.splice(entry..=entry, members);
                return Ok(entry + npc - first);
            }
            first += group.member_count();
        }
        Err(Fault::new(format!("an edit names NPC {npc} of only {first}")))
    }
}

impl Obstacle {
    fn object(self, at: Triple) -> Object {
        let colour = Some(OBSTACLE_COLOUR.to_owned());
        match self {
            Self::Box(size) => {
                let size = size.to_array().map(Positive).into();
                Object::Box(schema::Block { size, at, colour, ..Default::default() })
            }
            Self::Cylinder(radius, height) => {
                let (radius, height) = (NotNegative(radius), Positive(height));
                Object::Cylinder(schema::Cylinder { radius, height, at, colour, ..Default::default() })
            }
        }
    }
}

fn prism_around(points: &[Vec3], height: f32) -> Object {
    let at = points.first().copied().unwrap_or_default();
    let hull = convex::hull(points.iter().map(|&point| (point - at).xz().map(rounded).as_dvec2()));
    Object::Prism(schema::Prism {
        outline: hull.iter().map(|corner| corner.as_vec2().to_array().map(Number).into()).collect(),
        height: Positive(height),
        at: triple(at),
        colour: Some(OBSTACLE_COLOUR.to_owned()),
        ..Default::default()
    })
}

impl Object {
    fn move_by(&mut self, degrees: f32, transform: &dyn Fn(Vec3) -> Vec3) {
        match self {
            Self::Decor(objects) => objects.iter_mut().for_each(|object| object.move_by(degrees, transform)),
            placed!({ at, turn, .. }) => {
                (*at, *turn) = (triple(transform(vec3(*at))), Number(rounded((turn.0 + degrees) % 360.0)));
            }
        }
    }
}
