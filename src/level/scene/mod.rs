//! Reads a RON scene, and turns its objects into triangles.

mod format;
pub(super) mod shapes;
mod values;

use std::collections::BTreeMap;
use std::path::Path;

use glam::{Affine3A, EulerRot, Quat, Vec3};
use ron::extensions::Extensions;

use super::error::Fault;
use super::{Level, Link, Npc, Part, Route, check_triangle_count, files, transformed};
use crate::settings::BakeSettings;
use format::{Header, Object, Placement, Scene, VERSION};
use shapes::{Run, Triangles};
use values::{Stop, hex_colour, vec3};

/// How deep groups and prefabs may nest. A prefab that uses itself ends here.
const MAX_DEPTH: usize = 32;

/// How many objects there may be once every prefab has been copied.
const MAX_OBJECTS: usize = 200_000;

const DEFAULT_SPEED: f32 = 2.0;

pub(super) fn read(text: &str, folder: &Path) -> Result<Level, Fault> {
    let scene = parse(text)?;
    let places = scene.places.iter().map(|(name, &point)| (name.clone(), vec3(point))).collect();
    let links = scene
        .links
        .iter()
        .map(|&format::Link { kind, from, to, two_way }| Link { from: vec3(from), to: vec3(to), kind, two_way })
        .collect();
    let level = Level {
        name: scene.name.clone(),
        places,
        links,
        suggestions: scene.suggest.clone(),
        settings: settings(&scene.settings)?,
        ..Level::default()
    };
    let mut builder = Builder { scene: &scene, folder, level, objects: 0, triangles: 0 };
    builder.add_all(&scene.objects, Frame { transform: Affine3A::IDENTITY, colour: None, solid: true, depth: 0 })?;
    builder.level.npcs = scene.npcs.iter().map(|npc| builder.npc(npc)).collect::<Result<_, _>>()?;
    Ok(builder.level)
}

fn parse(text: &str) -> Result<Scene, Fault> {
    let ron =
        ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES);
    let scene = ron.from_str::<Scene>(text);
    // A later version may not parse at all, and then its number explains more than the first unknown field does.
    let version =
        scene.as_ref().map(|scene| scene.version).or_else(|_| ron.from_str(text).map(|header: Header| header.version));
    match version {
        Ok(version) if version != VERSION => Err(Fault::new(format!(
            "the scene has version {version}, but this release of wayglass reads version {VERSION}"
        ))),
        _ => scene.map_err(|error| Fault::new(error.code).on_line(error.span.end.line)),
    }
}

fn settings(own: &format::Settings) -> Result<BakeSettings, Fault> {
    let mut settings = BakeSettings { cell: own.cell, tile: own.tile, ..BakeSettings::default() };
    let agent = &mut settings.agent;
    agent.radius = own.radius.unwrap_or(agent.radius);
    agent.height = own.height.unwrap_or(agent.height);
    agent.step = own.step.unwrap_or(agent.step);
    agent.slope = own.slope.unwrap_or(agent.slope);
    settings.validate().map(|()| settings).map_err(|error| Fault::new(format!("in the settings, {error}")))
}

/// What an object inherits from the groups around it.
#[derive(Clone, Copy)]
struct Frame {
    transform: Affine3A,
    colour: Option<[u8; 3]>,
    solid: bool,
    depth: usize,
}

struct Builder<'a> {
    scene: &'a Scene,
    folder: &'a Path,
    level: Level,
    objects: usize,
    triangles: usize,
}

impl Builder<'_> {
    fn add_all(&mut self, objects: &[Object], frame: Frame) -> Result<(), Fault> {
        self.objects += objects.len().max(1);
        if frame.depth > MAX_DEPTH {
            return Err(Fault::new(format!(
                "groups and prefabs nest more than {MAX_DEPTH} deep; does a prefab use itself?"
            )));
        }
        if self.objects > MAX_OBJECTS {
            return Err(Fault::new(format!("there are more than {MAX_OBJECTS} objects, which is the limit")));
        }
        objects.iter().try_for_each(|object| self.add(object, Frame { depth: frame.depth + 1, ..frame }))
    }

    fn add(&mut self, object: &Object, frame: Frame) -> Result<(), Fault> {
        let (placement, solids) = match object {
            Object::Ground(ground) => (ground.placement(), vec![shapes::ground(ground)]),
            Object::Terrain(terrain) => (terrain.placement(), vec![shapes::terrain(terrain)?]),
            Object::Box(block) => (block.placement(), vec![shapes::block(block)]),
            Object::Roof(block) => (block.placement(), vec![shapes::roof(block)]),
            Object::Cylinder(cylinder) => (cylinder.placement(), vec![shapes::cylinder(cylinder)?]),
            Object::Ramp(ramp) => (ramp.placement(), vec![shapes::ramp(ramp)?]),
            Object::Stairs(stairs) => (stairs.placement(), shapes::stairs(stairs)?),
            Object::Prism(prism) => (prism.placement(), vec![shapes::prism(prism)?]),
            Object::Wall(wall) => (wall.placement(), shapes::wall(wall)?),
            Object::Model(model) => (model.placement(), vec![self.model(model)?]),
            Object::Group(group) => return self.add_all(&group.objects, self.enter(frame, group.placement())?),
            Object::Prefab(prefab) => return self.add_prefab(&prefab.name, self.enter(frame, prefab.placement())?),
            Object::Row(row) => return self.add_row(row, self.enter(frame, row.placement())?),
            Object::Decor(objects) => return self.add_all(objects, Frame { solid: false, ..frame }),
        };
        let Frame { transform, colour, solid, .. } = self.enter(frame, placement)?;
        for triangles in solids {
            self.triangles += triangles.len();
            check_triangle_count(self.triangles)?;
            self.level.parts.push(Part { triangles: transformed(triangles, transform).collect(), colour, solid });
        }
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

    fn model(&mut self, model: &format::Model) -> Result<Triangles, Fault> {
        let path = self.folder.join(&model.path);
        let level =
            files::read_model(&path).map_err(|fault| Fault::new(format!("its model {}", fault.in_file(&path))))?;
        self.level.warnings.extend(level.warnings.iter().map(|warning| format!("{}: {warning}", model.path)));
        Ok(transformed(level.triangles(), model.up.to_y_up()).collect())
    }

    fn colour(&self, name: Option<&str>) -> Result<Option<[u8; 3]>, Fault> {
        let Some(name) = name else { return Ok(None) };
        let hex = if name.starts_with('#') { name } else { named("colour", name, &self.scene.palette)? };
        hex_colour(hex)
            .map(Some)
            .ok_or_else(|| Fault::new(format!("the colour {hex:?} is not of the form \"#rrggbb\"")))
    }

    fn npc(&self, npc: &format::Npc) -> Result<Npc, Fault> {
        let point = |stop: &Stop| match stop {
            Stop::Place(name) => named("place", name, &self.level.places).copied(),
            Stop::Point(point) => Ok(vec3(*point)),
        };
        let points = |stops: &[Stop]| match stops {
            [] => Err(Fault::new(format!("the route of the NPC {:?} has no stops", npc.name))),
            _ => stops.iter().map(point).collect(),
        };
        let route = match &npc.route {
            format::Route::Patrol(stops) => Route::Patrol(points(stops)?),
            format::Route::Loop(stops) => Route::Loop(points(stops)?),
            format::Route::Wander { around, radius } => Route::Wander { around: point(around)?, radius: radius.0 },
        };
        let speed = npc.speed.map_or(DEFAULT_SPEED, |speed| speed.0);
        Ok(Npc { name: npc.name.clone(), colour: self.colour(npc.colour.as_deref())?, speed, route })
    }
}

fn named<'a, T>(kind: &str, name: &str, known: &'a BTreeMap<String, T>) -> Result<&'a T, Fault> {
    known.get(name).ok_or_else(|| {
        let names: Vec<&String> = known.keys().collect();
        Fault::new(format!("there is no {kind} named {name:?}; the scene has {names:?}"))
    })
}
