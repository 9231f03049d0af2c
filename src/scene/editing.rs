//! Makes an edit to a scene as its file has it.

use glam::{Quat, Vec3};

use super::edits::{Edit, Item, Obstacle};
use super::format;
use super::format::{Object, Scene};
use super::values::{NotNegative, Number, Positive, Stop, Triple, rounded, triple, vec3};
use crate::common::files::Fault;
use crate::common::link::Link;
use crate::common::settings::{AgentSize, BakeSettings};
use crate::common::zone::Zone;
use crate::level::Level;

const OBSTACLE_COLOUR: &str = "#c98f4e";

fn nth<T>(items: &mut [T], place: usize) -> Result<&mut T, Fault> {
    let count = items.len();
    items.get_mut(place).ok_or_else(|| Fault::new(format!("an edit names number {place} of only {count}")))
}

fn remove<T>(items: &mut Vec<T>, place: usize) -> Result<(), Fault> {
    nth(items, place)?;
    items.remove(place);
    Ok(())
}

impl Scene {
    /// `level` is what the scene has made so far.
    pub(super) fn apply(&mut self, edit: Edit, level: &Level) -> Result<(), Fault> {
        match edit {
            Edit::AddObstacle { shape, at } => self.objects.push(shape.object(triple(at))),
            Edit::AddDoor([from, to]) => {
                self.doors.push(format::Door { from: triple(from), to: triple(to), ..Default::default() })
            }
            Edit::AddZone(zone) => self.areas.push(self.zone(&zone, level)?),
            Edit::AddLink(Link { from, to, kind, two_way, cost }) => {
                self.links.push(format::Link {
                    kind,
                    from: triple(from),
                    to: triple(to),
                    two_way,
                    cost: cost.map(NotNegative),
                });
            }
            Edit::AddNpc(at, route) => {
                let mut names = (1..).map(|number| format!("Newcomer {number}"));
                let name = names.find(|name| level.npcs.iter().all(|npc| npc.name != *name)).unwrap_or_default();
                self.npcs.push(format::Npc {
                    name,
                    route: self.route(route, &level.npcs),
                    at: Some(self.stop(at)),
                    ..Default::default()
                });
            }
            Edit::Move { item, pivot, turn, shift } => {
                let rotation = Quat::from_rotation_y(turn.to_radians());
                self.move_item(item, level, turn, &|point| pivot + rotation * (point - pivot) + shift)?;
            }
            Edit::Remove(item) => self.remove_item(item, level)?,
            Edit::SetDoor(door, is_open) => nth(&mut self.doors, door)?.open = is_open,
            Edit::SetRoute(npc, route) => {
                let (entry, route) = (self.single_out(npc, level)?, self.route(route, &level.npcs));
                self.npcs[entry].route = route;
            }
            Edit::SetSettings(settings) => self.set_settings(&settings),
        }
        Ok(())
    }

    fn zone(&self, zone: &Zone, level: &Level) -> Result<format::Zone, Fault> {
        let kind = level.area_types().find(|&(area, _)| area == zone.area);
        Ok(format::Zone {
            kind: kind
                .ok_or_else(|| Fault::new(format!("the scene has no name for the area type {:?}", zone.area)))?
                .1
                .to_owned(),
            points: zone.points.iter().map(|&point| self.stop(point)).collect(),
            width: zone.width.map(Positive),
            depth: Some(NotNegative(zone.depth)).filter(|_| zone.depth != Zone::outline(zone.area, []).depth),
        })
    }

    fn set_settings(&mut self, settings: &BakeSettings) {
        let (own, agent, usual) = (&mut self.settings, settings.agent, AgentSize::default());
        let unusual = |value: f32, usual: f32| Some(value).filter(|&value| value != usual);
        (own.radius, own.height) = (unusual(agent.radius, usual.radius), unusual(agent.height, usual.height));
        (own.step, own.slope) = (unusual(agent.step, usual.step), unusual(agent.slope, usual.slope));
        (own.cell, own.tile, own.drop, own.jump) = (settings.cell, settings.tile, settings.drop, settings.jump);
        own.bounds = settings.bounds.map(|corners| corners.map(triple).into());
    }

    fn move_item(&mut self, item: Item, level: &Level, turn: f32, carry: &dyn Fn(Vec3) -> Vec3) -> Result<(), Fault> {
        let carry_all =
            |points: [&mut Triple; 2]| points.into_iter().for_each(|point| *point = triple(carry(vec3(*point))));
        let stops = |points: &[Vec3]| points.iter().map(|&point| Stop::Point(triple(carry(point)))).collect();
        match item {
            Item::Object(object) => nth(&mut self.objects, object)?.move_by(turn, carry),
            Item::Door(door) => nth(&mut self.doors, door).map(|door| carry_all([&mut door.from, &mut door.to]))?,
            Item::Link(link) => nth(&mut self.links, link).map(|link| carry_all([&mut link.from, &mut link.to]))?,
            Item::Mover(mover) => {
                nth(&mut self.movers, mover).map(|own| own.track = stops(&level.movers[mover].track))?
            }
            Item::Zone(zone) => nth(&mut self.areas, zone).map(|own| own.points = stops(&level.zones[zone].points))?,
            Item::Npc(npc) => {
                let entry = self.single_out(npc, level)?;
                self.npcs[entry].at = Some(Stop::Point(triple(carry(level.npcs[npc].start))));
            }
        }
        Ok(())
    }

    fn remove_item(&mut self, item: Item, level: &Level) -> Result<(), Fault> {
        match item {
            Item::Object(object) => remove(&mut self.objects, object),
            Item::Door(door) => remove(&mut self.doors, door),
            Item::Mover(mover) => remove(&mut self.movers, mover),
            Item::Zone(zone) => remove(&mut self.areas, zone),
            Item::Link(link) => remove(&mut self.links, link),
            Item::Npc(npc) => {
                let entry = self.single_out(npc, level)?;
                let gone = self.npcs.remove(entry).name;
                for other in &mut self.npcs {
                    use format::Route::*;
                    if matches!(&other.route, Chase(name) | Escort(name) | Formation { leader: name, .. } | Cover { from: name, .. } if *name == gone)
                    {
                        other.route = Stand;
                    }
                }
                Ok(())
            }
        }
    }

    /// Gives an NPC an entry of its own that says where it starts, and returns that entry's place.
    fn single_out(&mut self, npc: usize, level: &Level) -> Result<usize, Fault> {
        let mut first = 0;
        for entry in 0..self.npcs.len() {
            let shared = self.npcs[entry].clone();
            if npc < first + shared.head_count() {
                let alone = |member: &crate::level::Npc| format::Npc {
                    name: member.name.clone(),
                    at: Some(self.stop(member.start)),
                    count: None,
                    spread: None,
                    ..shared.clone()
                };
                let members: Vec<format::Npc> = level.npcs[first..][..shared.head_count()].iter().map(alone).collect();
                self.npcs.splice(entry..=entry, members);
                return Ok(entry + npc - first);
            }
            first += shared.head_count();
        }
        Err(Fault::new(format!("an edit names NPC {npc} of only {first}")))
    }
}

impl Obstacle {
    fn object(self, at: Triple) -> Object {
        let colour = Some(OBSTACLE_COLOUR.to_owned());
        match self {
            Self::Box(size) => Object::Box(format::Block {
                size: size.to_array().map(Positive).into(),
                at,
                colour,
                ..Default::default()
            }),
            Self::Cylinder(radius, height) => Object::Cylinder(format::Cylinder {
                radius: NotNegative(radius),
                height: Positive(height),
                at,
                colour,
                ..Default::default()
            }),
        }
    }
}

impl Object {
    fn move_by(&mut self, degrees: f32, carry: &dyn Fn(Vec3) -> Vec3) {
        let (at, turn) = match self {
            Self::Ground(format::Ground { at, turn, .. })
            | Self::Terrain(format::Terrain { at, turn, .. })
            | Self::Box(format::Block { at, turn, .. })
            | Self::Roof(format::Block { at, turn, .. })
            | Self::Cylinder(format::Cylinder { at, turn, .. })
            | Self::Ramp(format::Ramp { at, turn, .. })
            | Self::Stairs(format::Stairs { at, turn, .. })
            | Self::Prism(format::Prism { at, turn, .. })
            | Self::Wall(format::Wall { at, turn, .. })
            | Self::Model(format::Model { at, turn, .. })
            | Self::Group(format::Group { at, turn, .. })
            | Self::Prefab(format::Prefab { at, turn, .. })
            | Self::Row(format::Row { at, turn, .. }) => (at, turn),
            Self::Decor(objects) => return objects.iter_mut().for_each(|object| object.move_by(degrees, carry)),
        };
        (*at, *turn) = (triple(carry(vec3(*at))), Number(rounded((turn.0 + degrees) % 360.0)));
    }
}
