//! Builds a level from a parsed scene: objects become triangles, and names are looked up.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::continent::Generated;
use super::models::{Model, ModelCache};
use super::schema::{Colour, Object, Scene, placed};
use super::shapes::Segment;
use super::terrain::TerrainGrid;
use super::values::{Cost, Stop, hex_colour, look_up, vec3};
use super::{schema, shapes, size};
use crate::common::area::AreaType;
use crate::common::files::limits::MAX_CORNERS;
use crate::common::files::{Fault, limits};
use crate::common::filter::Filter;
use crate::common::link::{Link, LinkKind};
use crate::common::math;
use crate::common::obstacle::NavObstacle;
use crate::common::settings::{AgentSize, BakeSettings};
use crate::common::zone::Zone;
use crate::level_types::{Check, Clock, Door, Expectation, Level, ModelUse, Mover, Part, Prop, transformed};

pub(super) fn build(scene: &Scene, folder: &Path, models: &mut ModelCache) -> Result<Level, Fault> {
    let link = |&schema::Link { kind, from, to, two_way, cost, tag, width, max_radius }| {
        let (cost, max_radius) = (cost.map(f32::from), max_radius.map(f32::from));
        Link { two_way, cost, tag, max_radius, ..Link::one_way(kind, vec3(from), vec3(to)).with_width(width.0) }
    };
    if scene.links.iter().any(|link| link.kind == LinkKind::Door) {
        let cause = "a link cannot be a Door; list it under `doors`, with `openable: true`";
        return Err(Fault::new(cause).at_field("links"));
    }
    let clock = |own: &schema::Clock| {
        let Clock { hour, day_length } = Clock::default();
        Clock { hour: own.hour.map_or(hour, f32::from), day_length: own.day_length.map_or(day_length, f32::from) }
    };
    let is_custom = |name: &&String| AreaType::all().all(|area| area.name() != Some(name));
    // Earlier releases saved an edited model under the model's name, which would hide the name of the scene's file.
    let is_named_after_model =
        matches!(scene.objects.first(), Some(Object::Model(model)) if Path::new(&model.path).ends_with(&scene.name));
    let level = Level {
        name: if is_named_after_model { String::new() } else { scene.name.clone() },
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
            .at_field("costs"));
    }
    size::check(scene, folder, models)?;
    let mut builder = Builder { scene, folder, models, used_models: BTreeMap::new(), level };
    for object in &scene.objects {
        let first = builder.level.parts.len();
        builder.add(object, Frame::ROOT)?;
        builder.level.objects.push(first..builder.level.parts.len());
    }
    builder.level.costs = builder.filter(&scene.costs)?;
    builder.level.zones = scene.areas.iter().map(|zone| builder.zone(zone)).collect::<Result<_, _>>()?;
    builder.level.obstacles = scene.obstacles.iter().map(|object| builder.prop(object)).collect::<Result<_, _>>()?;
    builder.level.doors = scene.doors.iter().map(|door| builder.door(door)).collect::<Result<_, _>>()?;
    builder.level.movers = scene.movers.iter().map(|mover| builder.mover(mover)).collect::<Result<_, _>>()?;
    builder.level.checks = scene.checks.iter().map(|check| builder.check(check)).collect::<Result<_, _>>()?;
    builder.level.npcs = builder.npcs()?;
    for (name, (_, model)) in &builder.used_models {
        builder.level.warnings.extend(model.warnings.iter().map(|warning| format!("{name}: {warning}")));
    }
    Ok(builder.level)
}

impl schema::Size {
    /// This size, with whatever it leaves out taken from `default`.
    pub(super) fn or(&self, default: AgentSize) -> AgentSize {
        AgentSize {
            radius: self.radius.unwrap_or(default.radius),
            height: self.height.unwrap_or(default.height),
            step: self.step.unwrap_or(default.step),
            slope: self.slope.unwrap_or(default.slope),
        }
    }
}

fn settings(own: &schema::Settings) -> Result<BakeSettings, Fault> {
    let mut settings = BakeSettings::default().with_drop(own.drop).with_jump(own.jump).with_jump_up(own.jump_up);
    (settings.two_sided, settings.mesh_only) = (own.two_sided, own.mesh_only);
    let agent =
        schema::Size { radius: own.radius, height: own.height, step: own.step, slope: own.slope }.or(settings.agent);
    (settings.agent, settings.cell, settings.tile) = (agent, own.cell, own.tile);
    if let Some((corner, opposite)) = own.bounds {
        settings = settings.with_bounds(vec3(corner), vec3(opposite));
    }
    let keep_from = own.keep_from.iter().copied().map(vec3);
    let settings = keep_from.fold(settings.with_min_island(own.min_island), BakeSettings::with_keep_from);
    let settings = own.other_sizes.values().fold(settings, |settings, size| settings.with_other_size(size.or(agent)));
    settings.validate().map_err(|error| Fault::new(format!("in the settings, {error}")).at_field("settings"))?;
    Ok(settings)
}

/// What an object inherits from the groups around it.
#[derive(Clone, Copy)]
struct Frame {
    transform: Affine3A,
    colour: Option<[u8; 3]>,
    solid: bool,
}

impl Frame {
    const ROOT: Self = Self { transform: Affine3A::IDENTITY, colour: None, solid: true };
}

pub(super) struct Builder<'a> {
    pub(super) scene: &'a Scene,
    folder: &'a Path,
    models: &'a mut ModelCache,
    /// The file and the contents of each model placed so far, by the path that the scene gives.
    used_models: BTreeMap<String, (Arc<Path>, Arc<Model>)>,
    pub(super) level: Level,
}

impl Builder<'_> {
    fn add_all(&mut self, objects: &[Object], frame: Frame) -> Result<(), Fault> {
        objects.iter().try_for_each(|object| self.add(object, frame))
    }

    fn add(&mut self, object: &Object, outer: Frame) -> Result<(), Fault> {
        let frame = self.frame_inside(object, outer)?;
        match object {
            Object::Ground(ground) => self.add_part(shapes::ground(ground), frame),
            Object::Box(block) => self.add_part(shapes::block(block), frame),
            Object::Roof(block) => self.add_part(shapes::roof(block), frame),
            Object::Cylinder(cylinder) => self.add_part(shapes::cylinder(cylinder)?, frame),
            Object::Ramp(ramp) => self.add_part(shapes::ramp(ramp)?, frame),
            Object::Stairs(stairs) => shapes::stairs(stairs)?.into_iter().for_each(|step| self.add_part(step, frame)),
            Object::Prism(prism) => self.add_part(shapes::prism(prism)?, frame),
            Object::Wall(wall) => shapes::wall(wall)?.into_iter().for_each(|piece| self.add_part(piece, frame)),
            Object::Terrain(terrain) => self.add_part(TerrainGrid::new(terrain)?.triangles(), frame),
            Object::Continent(continent) => self.add_continent(continent, frame),
            Object::Model(model) => self.add_model(model, frame)?,
            Object::Group(schema::Group { objects, .. }) | Object::Decor(objects) => self.add_all(objects, frame)?,
            Object::Prefab(prefab) => self.add_prefab(&prefab.name, frame)?,
            Object::Row(row) => self.add_row(row, frame)?,
        }
        Ok(())
    }

    fn add_part(&mut self, triangles: impl IntoIterator<Item = [Vec3; 3]>, Frame { transform, colour, solid }: Frame) {
        self.level.parts.push(Part::new(transformed(triangles, transform).collect(), colour, solid));
    }

    fn frame_inside(&self, object: &Object, outer: Frame) -> Result<Frame, Fault> {
        let (at, turn, tilt, scale, colour) = match *object {
            placed!({ at, turn, tilt, scale, ref colour, .. }) => (at, turn, tilt, scale, colour),
            Object::Decor(_) => return Ok(Frame { solid: false, ..outer }),
        };
        let [turn, about_x, about_z] = [turn, tilt.0, tilt.1].map(|degrees| degrees.0.to_radians());
        let rotation =
            math::rotation(Vec3::Y, turn) * math::rotation(Vec3::X, about_x) * math::rotation(Vec3::Z, about_z);
        let transform = outer.transform * Affine3A::from_scale_rotation_translation(scale.into(), rotation, vec3(at));
        Ok(Frame { transform, colour: self.colour(colour)?.or(outer.colour), ..outer })
    }

    /// Its towns become places, unless the scene has places of those names.
    fn add_continent(&mut self, continent: &schema::Continent, frame: Frame) {
        let Generated { parts, towns } = continent.generate();
        for ((colour, solid), triangles) in parts {
            self.add_part(triangles, Frame { colour: Some(colour), solid: solid && frame.solid, ..frame });
        }
        let numbered = (1..).zip(&towns).map(|(number, town)| (format!("town {number}"), town));
        let ends = ["start", "goal"].map(str::to_owned).into_iter().zip(towns.first().into_iter().chain(towns.last()));
        for (name, &town) in numbered.chain(ends) {
            self.level.places.entry(name).or_insert(frame.transform.transform_point3(town));
        }
    }

    fn add_prefab(&mut self, name: &str, frame: Frame) -> Result<(), Fault> {
        self.add_all(look_up("prefab", name, &self.scene.prefabs)?, frame)
    }

    /// Divides a line into `count` equal parts, and puts a copy in the middle of each, with its X along the line.
    fn add_row(&mut self, row: &schema::Row, frame: Frame) -> Result<(), Fault> {
        let segment = Segment::new("Row", row.from, row.to)?;
        (0..row.count.0).try_for_each(|copy| {
            let offset = Vec3::new(segment.length, segment.rise, 0.0) * (copy as f32 + 0.5) / row.count.0 as f32;
            let transform = frame.transform * segment.frame * Affine3A::from_translation(offset);
            self.add_prefab(&row.prefab, Frame { transform, ..frame })
        })
    }

    fn add_model(&mut self, model: &schema::Model, frame: Frame) -> Result<(), Fault> {
        let contents = self.models.get(self.folder, &model.path)?;
        let used = self.used_models.entry(model.path.clone());
        let path = used.or_insert_with(|| (self.folder.join(&model.path).into(), contents.clone())).0.clone();
        let is_reversed = model.flip != (frame.transform.matrix3.determinant() < 0.0);
        self.level.models.push(ModelUse { part: self.level.parts.len(), path, is_reversed });

        let upright = transformed(contents.triangles.iter().copied(), model.up.to_y_up());
        self.add_part(upright.map(|[a, b, c]| if model.flip { [a, c, b] } else { [a, b, c] }), frame);
        if let Some(part) = self.level.parts.last_mut() {
            part.two_sided.clone_from(&contents.two_sided);
        }
        Ok(())
    }

    pub(super) fn colour(&self, name: &Colour) -> Result<Option<[u8; 3]>, Fault> {
        let Some(name) = name else { return Ok(None) };
        let hex = if name.starts_with('#') { name } else { look_up("colour", name, &self.scene.palette)? };
        let malformed = || Fault::new(format!("the colour {hex:?} is not of the form \"#rrggbb\"")).at_name(hex);
        hex_colour(hex).map(Some).ok_or_else(malformed)
    }

    pub(super) fn point(&self, stop: &Stop) -> Result<Vec3, Fault> {
        match stop {
            Stop::Place(name) => look_up("place", name, &self.level.places).copied(),
            Stop::Point(point) => Ok(vec3(*point)),
        }
    }

    /// Looks up a list of at least `fewest` stops. `what` names the list, for the error.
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
        look_up("area type", name, &known).copied()
    }

    pub(super) fn filter(&self, costs: &BTreeMap<String, Cost>) -> Result<Filter, Fault> {
        costs.iter().try_fold(Filter::default(), |filter, (name, cost)| Ok(filter.with_cost(self.area(name)?, cost.0)))
    }

    fn zone(&self, zone: &schema::Zone) -> Result<Zone, Fault> {
        let (fewest, what) = if zone.width.is_some() { (1, "an area") } else { (3, "an area with no width") };
        let area = self.area(&zone.kind)?;
        let points = self.points(&zone.points, fewest, what).map_err(|fault| fault.at_field("areas"))?;
        let default = Zone::outline(area, points);
        Ok(Zone { width: zone.width.map(f32::from), depth: zone.depth.map_or(default.depth, f32::from), ..default })
    }

    fn check(&self, schema::Check { from, to, must_be, name }: &schema::Check) -> Result<Check, Fault> {
        if matches!(must_be, Expectation::Under(length) if !(length.is_finite() && *length > 0.0)) {
            return Err(Fault::new("the length that a route must be under must be more than 0").at_field("checks"));
        }
        let end = |stop: &Stop| match stop {
            Stop::Place(name) => name.clone(),
            Stop::Point((x, y, z)) => format!("{},{},{}", x.0, y.0, z.0),
        };
        let name = if name.is_empty() { format!("{} to {}", end(from), end(to)) } else { name.clone() };
        Ok(Check::new(name, self.point(from)?, self.point(to)?, *must_be))
    }

    /// Builds some objects apart from the static geometry.
    fn parts_of(&mut self, objects: &[Object]) -> Result<Vec<Part>, Fault> {
        let first = self.level.parts.len();
        self.add_all(objects, Frame::ROOT)?;
        Ok(self.level.parts.split_off(first))
    }

    fn prop(&mut self, object: &Object) -> Result<Prop, Fault> {
        let parts = self.parts_of(std::slice::from_ref(object))?;
        let corners = parts.iter().filter(|part| part.solid).flat_map(|part| part.triangles.as_flattened()).copied();
        let obstacle = NavObstacle::around(corners).map_err(|error| Fault::new(error).at_field("obstacles"))?;
        Ok(Prop { parts, obstacle })
    }

    fn door(&self, door: &schema::Door) -> Result<Door, Fault> {
        let triangles = shapes::door(door).map_err(|fault| fault.at_field("doors"))?;
        let leaf = Part::new(triangles, self.colour(&door.colour)?, true);
        Ok(Door {
            name: door.name.clone(),
            leaf,
            hinge: vec3(door.from),
            is_open: door.open,
            every: door.every.map(f32::from),
            is_openable: door.openable || door.key.is_some(),
            key: door.key,
        })
    }

    fn mover(&mut self, mover: &schema::Mover) -> Result<Mover, Fault> {
        let track = self.points(&mover.track, 2, "a mover's track").map_err(|fault| fault.at_field("movers"))?;
        let (parts, &schema::Mover { speed, pause, rideable, .. }) = (self.parts_of(&mover.objects)?, mover);
        Ok(Mover { name: mover.name.clone(), parts, track, speed: speed.0, pause: pause.0, rideable })
    }
}
