//! Turns a scene's objects into triangles, and its names into what they stand for.

use std::collections::BTreeMap;
use std::path::Path;

use glam::{Affine3A, EulerRot, Quat, Vec3};

use super::format::{Object, Placement, Scene};
use super::frame::{Frame, ModelCopy};
use super::models::{Models, Shelf, Shelved};
use super::shapes::{Run, Triangles};
use super::values::{Cost, Stop, hex_colour, vec3};
use super::{census, format, shapes, terrain};
use crate::common::area::AreaType;
use crate::common::files::limits::MAX_CORNERS;
use crate::common::files::{Fault, limits};
use crate::common::filter::Filter;
use crate::common::link::Link;
use crate::common::settings::{AgentSize, BakeSettings};
use crate::common::zone::Zone;
use crate::formats::intake::{BATCH, Intake};
use crate::level::{Clock, Door, Level, ModelUse, Mover, Part};

pub(super) fn build(scene: &Scene, folder: &Path, models: &mut Models, intake: &mut Intake) -> Result<Level, Fault> {
    let link = |&format::Link { kind, from, to, two_way, cost }| Link {
        from: vec3(from),
        to: vec3(to),
        kind,
        two_way,
        cost: cost.map(f32::from),
    };
    let clock = |own: &format::Clock| {
        let usual = Clock::default();
        Clock {
            hour: own.hour.map_or(usual.hour, f32::from),
            day_length: own.day_length.map_or(usual.day_length, f32::from),
        }
    };
    let is_custom = |name: &&String| AreaType::all().all(|area| area.name() != Some(name));
    let level = Level {
        name: scene.name.clone(),
        places: scene.places.iter().map(|(name, &point)| (name.clone(), vec3(point))).collect(),
        links: scene.links.iter().map(link).collect(),
        clock: scene.clock.as_ref().map(clock),
        custom_areas: scene.costs.keys().filter(is_custom).cloned().collect(),
        suggestions: scene.suggest.clone(),
        settings: settings(&scene.settings)?,
        ..Level::default()
    };
    if AreaType::custom(level.custom_areas.len().saturating_sub(1)).is_none() {
        return Err(Fault::new("the costs name more than 12 area types of the scene's own, which is the limit")
            .about_field("costs"));
    }
    let mut shelf = Shelf::new(folder, models, intake.room());
    census::check(scene, &mut shelf)?;
    intake.begin(level.settings);
    if !shelf.holds_all() {
        intake.stop_keeping();
    }
    let mut builder = Builder { scene, level, shelf, intake, postponed: BTreeMap::new() };
    for object in &scene.objects {
        let first = builder.level.parts.len();
        builder.add(object, Frame::OUTERMOST)?;
        builder.level.objects.push(first..builder.level.parts.len());
    }
    builder.level.costs = builder.filter(&scene.costs)?;
    builder.level.zones = scene.areas.iter().map(|zone| builder.zone(zone)).collect::<Result<_, _>>()?;
    builder.level.doors = scene.doors.iter().map(|door| builder.door(door)).collect::<Result<_, _>>()?;
    builder.level.movers =
        (0..).zip(&scene.movers).map(|(number, mover)| builder.mover(number, mover)).collect::<Result<_, _>>()?;
    builder.level.npcs = builder.npcs()?;
    builder.place_postponed()?;
    builder.level.warnings = builder.shelf.warnings();
    Ok(builder.level)
}

impl format::Size {
    pub(super) fn or(&self, usual: AgentSize) -> AgentSize {
        AgentSize {
            radius: self.radius.unwrap_or(usual.radius),
            height: self.height.unwrap_or(usual.height),
            step: self.step.unwrap_or(usual.step),
            slope: self.slope.unwrap_or(usual.slope),
        }
    }
}

fn settings(own: &format::Settings) -> Result<BakeSettings, Fault> {
    let mut settings = BakeSettings::default().with_drop(own.drop).with_jump(own.jump);
    let agent =
        format::Size { radius: own.radius, height: own.height, step: own.step, slope: own.slope }.or(settings.agent);
    (settings.agent, settings.cell, settings.tile) = (agent, own.cell, own.tile);
    if let Some((corner, opposite)) = own.bounds {
        settings = settings.with_bounds(vec3(corner), vec3(opposite));
    }
    let settings = own.other_sizes.values().fold(settings, |settings, size| settings.with_other_size(size.or(agent)));
    settings
        .validate()
        .map(|()| settings)
        .map_err(|error| Fault::new(format!("in the settings, {error}")).about_field("settings"))
}

pub(super) struct Builder<'a, 'b> {
    pub(super) scene: &'a Scene,
    shelf: Shelf<'a>,
    intake: &'a mut Intake<'b>,
    pub(super) level: Level,
    /// The copies of each model that there is no room for, by the path that the scene gives.
    postponed: BTreeMap<String, Vec<ModelCopy>>,
}

impl Builder<'_, '_> {
    fn add_all(&mut self, objects: &[Object], frame: Frame) -> Result<(), Fault> {
        objects.iter().try_for_each(|object| self.add(object, frame))
    }

    fn add(&mut self, object: &Object, frame: Frame) -> Result<(), Fault> {
        let (placement, solids) = match object {
            Object::Ground(ground) => (ground.placement(), vec![shapes::ground(ground)]),
            Object::Box(block) => (block.placement(), vec![shapes::block(block)]),
            Object::Roof(block) => (block.placement(), vec![shapes::roof(block)]),
            Object::Cylinder(cylinder) => (cylinder.placement(), vec![shapes::cylinder(cylinder)?]),
            Object::Ramp(ramp) => (ramp.placement(), vec![shapes::ramp(ramp)?]),
            Object::Stairs(stairs) => (stairs.placement(), shapes::stairs(stairs)?),
            Object::Prism(prism) => (prism.placement(), vec![shapes::prism(prism)?]),
            Object::Wall(wall) => (wall.placement(), shapes::wall(wall)?),
            Object::Terrain(terrain) => {
                return self.add_part(terrain::batches(terrain)?, self.enter(frame, terrain.placement())?);
            }
            Object::Model(model) => return self.add_model(model, self.enter(frame, model.placement())?),
            Object::Group(group) => return self.add_all(&group.objects, self.enter(frame, group.placement())?),
            Object::Prefab(prefab) => return self.add_prefab(&prefab.name, self.enter(frame, prefab.placement())?),
            Object::Row(row) => return self.add_row(row, self.enter(frame, row.placement())?),
            Object::Decor(objects) => return self.add_all(objects, Frame { solid: false, ..frame }),
        };
        let frame = self.enter(frame, placement)?;
        solids.into_iter().try_for_each(|solid| self.add_part([solid], frame))
    }

    fn add_part(&mut self, batches: impl IntoIterator<Item = Triangles>, frame: Frame) -> Result<(), Fault> {
        let mut part = frame.empty_part();
        batches.into_iter().try_for_each(|triangles| frame.place(triangles, &mut part, self.intake))?;
        self.level.parts.push(part);
        Ok(())
    }

    fn enter(&self, outer: Frame, Placement { at, turn, tilt, scale, colour }: Placement) -> Result<Frame, Fault> {
        let [turn, about_x, about_z] = [turn, tilt.0, tilt.1].map(|degrees| degrees.0.to_radians());
        let rotation = Quat::from_euler(EulerRot::YXZ, turn, about_x, about_z);
        let transform = outer.transform * Affine3A::from_scale_rotation_translation(scale.into(), rotation, vec3(at));
        Ok(Frame { transform, colour: self.colour(colour)?.or(outer.colour), ..outer })
    }

    fn add_prefab(&mut self, name: &str, frame: Frame) -> Result<(), Fault> {
        self.add_all(named("prefab", name, &self.scene.prefabs)?, frame)
    }

    /// A copy in the middle of each of `count` equal parts of a line, with its X along the line.
    fn add_row(&mut self, row: &format::Row, frame: Frame) -> Result<(), Fault> {
        let run = Run::new("Row", row.from, row.to)?;
        (0..row.count.0).try_for_each(|copy| {
            let offset = Vec3::new(run.length, run.rise, 0.0) * (copy as f32 + 0.5) / row.count.0 as f32;
            let transform = frame.transform * run.frame * Affine3A::from_translation(offset);
            self.add_prefab(&row.prefab, Frame { transform, ..frame })
        })
    }

    fn add_model(&mut self, model: &format::Model, frame: Frame) -> Result<(), Fault> {
        let (copy, mut part) = (ModelCopy { frame, up: model.up, flip: model.flip }, frame.empty_part());
        let Shelved { path, loaded, .. } = self.shelf.find(model)?;
        match loaded {
            Some(loaded) => {
                loaded.triangles.chunks(BATCH).try_for_each(|batch| copy.place(batch, &mut part, self.intake))?
            }
            None => self.postponed.entry(model.path.clone()).or_default().push(copy),
        }
        let is_reversed = model.flip != (frame.transform.matrix3.determinant() < 0.0);
        self.level.models.push(ModelUse { part: self.level.parts.len(), path, is_reversed });
        self.level.parts.push(part);
        Ok(())
    }

    /// Reads each file once for all its copies. The intake keeps none of them, so their order does not matter.
    fn place_postponed(&mut self) -> Result<(), Fault> {
        for (name, copies) in &self.postponed {
            let mut place = |batch: &[_]| {
                copies.iter().try_for_each(|copy| copy.place(batch, &mut copy.frame.empty_part(), self.intake))
            };
            self.shelf.stream(name, &mut place).map_err(|fault| fault.about(name))?;
        }
        // Only now is it known how many triangles they have.
        if self.postponed.is_empty() { Ok(()) } else { census::check(self.scene, &mut self.shelf) }
    }

    pub(super) fn colour(&self, name: Option<&str>) -> Result<Option<[u8; 3]>, Fault> {
        let Some(name) = name else { return Ok(None) };
        let hex = if name.starts_with('#') { name } else { named("colour", name, &self.scene.palette)? };
        hex_colour(hex)
            .map(Some)
            .ok_or_else(|| Fault::new(format!("the colour {hex:?} is not of the form \"#rrggbb\"")).about(hex))
    }

    pub(super) fn point(&self, stop: &Stop) -> Result<Vec3, Fault> {
        match stop {
            Stop::Place(name) => named("place", name, &self.level.places).copied(),
            Stop::Point(point) => Ok(vec3(*point)),
        }
    }

    /// `what` must have at least `fewest` of them.
    pub(super) fn points(&self, stops: &[Stop], fewest: usize, what: &str) -> Result<Vec<Vec3>, Fault> {
        limits::check(stops.len(), MAX_CORNERS, &format!("points in {what}"))?;
        match stops.len() {
            0 => Err(Fault::new(format!("{what} has no stops"))),
            count if count < fewest => Err(Fault::new(format!("{what} needs at least {fewest} points"))),
            _ => stops.iter().map(|stop| self.point(stop)).collect(),
        }
    }

    pub(super) fn area(&self, name: &str) -> Result<AreaType, Fault> {
        let known = self.level.area_types().map(|(area, name)| (name.to_owned(), area)).collect();
        named("area type", name, &known).copied()
    }

    pub(super) fn filter(&self, costs: &BTreeMap<String, Cost>) -> Result<Filter, Fault> {
        costs.iter().try_fold(Filter::default(), |filter, (name, cost)| Ok(filter.with_cost(self.area(name)?, cost.0)))
    }

    fn zone(&self, zone: &format::Zone) -> Result<Zone, Fault> {
        let (fewest, what) = if zone.width.is_some() { (1, "an area") } else { (3, "an area with no width") };
        let usual = Zone::outline(
            self.area(&zone.kind)?,
            self.points(&zone.points, fewest, what).map_err(|fault| fault.about_field("areas"))?,
        );
        Ok(Zone { width: zone.width.map(f32::from), depth: zone.depth.map_or(usual.depth, f32::from), ..usual })
    }

    fn door(&self, door: &format::Door) -> Result<Door, Fault> {
        let leaf = Part {
            triangles: shapes::door(door).map_err(|fault| fault.about_field("doors"))?,
            colour: self.colour(door.colour.as_deref())?,
            solid: true,
        };
        Ok(Door {
            name: door.name.clone(),
            leaf,
            hinge: vec3(door.from),
            is_open: door.open,
            every: door.every.map(f32::from),
        })
    }

    fn mover(&mut self, number: usize, mover: &format::Mover) -> Result<Mover, Fault> {
        let track = self.points(&mover.track, 2, "a mover's track").map_err(|fault| fault.about_field("movers"))?;
        let first = self.level.parts.len();
        self.add_all(&mover.objects, Frame { mover: Some(number), ..Frame::OUTERMOST })?;
        let parts = self.level.parts.split_off(first);
        Ok(Mover { name: mover.name.clone(), parts, track, speed: mover.speed.0, pause: mover.pause.0 })
    }
}

pub(super) fn named<'a, T>(kind: &str, name: &str, known: &'a BTreeMap<String, T>) -> Result<&'a T, Fault> {
    known.get(name).ok_or_else(|| {
        let names: Vec<&String> = known.keys().collect();
        Fault::new(format!("there is no {kind} named {name:?}; the scene has {names:?}")).about(name)
    })
}
