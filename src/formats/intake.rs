//! Takes triangles from the readers a few at a time, so that a level can be refused before it fills the memory.

use std::borrow::Cow;
use std::collections::BTreeMap;

use glam::Vec3;

use crate::common::files::{Fault, limits};
use crate::common::settings::BakeSettings;
use crate::level::{Level, LoadOptions, Mover, Part};

/// About how many triangles a reader hands over at once. They should fit in the processor's cache.
pub(crate) const BATCH: usize = 1024;

/// Where a model's reader hands them. A fault ends the reading.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(&[[Vec3; 3]]) -> Result<(), Fault>;

/// Sees a level as it is read, in metres with Y up.
pub(crate) trait Inspector {
    /// Comes before any triangles, with the level's own settings.
    fn begin(&mut self, settings: BakeSettings);

    fn inspect(&mut self, triangles: &[[Vec3; 3]]);

    /// On what it has seen so far.
    fn verdict(&self) -> Result<(), Fault>;
}

/// Keeps triangles while it has room for them, and from then on only counts them.
pub(crate) struct Intake<'a> {
    room: Option<usize>,
    count: usize,
    /// Whether it has kept them all.
    is_whole: bool,
    /// By number, the least and the greatest corner of what is solid in each mover.
    movers: BTreeMap<usize, [Vec3; 2]>,
    inspector: Option<(&'a mut dyn Inspector, LoadOptions)>,
}

impl<'a> Intake<'a> {
    /// A level with no more triangles is quick to read whole, and the bake can then say more about what is wrong.
    pub(crate) const LIGHT: usize = 1_000_000;

    fn new(room: Option<usize>, inspector: Option<(&'a mut dyn Inspector, LoadOptions)>) -> Self {
        Self { room, count: 0, is_whole: true, movers: BTreeMap::new(), inspector }
    }

    /// Reads a light level once. A heavy one is first held to the limits and the inspector's verdict, without being
    /// kept, and then read again.
    pub(crate) fn screened<T, E>(
        inspector: Option<(&'a mut dyn Inspector, LoadOptions)>,
        mut read: impl FnMut(&mut Intake) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut intake = Self::new(Some(Self::LIGHT), inspector);
        if let (level, true) = (read(&mut intake)?, intake.is_whole) {
            return Ok(level);
        }
        read(&mut Self::new(None, None))
    }

    /// How many triangles it keeps, unless it keeps all.
    pub(crate) fn room(&self) -> Option<usize> {
        self.room
    }

    /// Treats the level as heavy from here on.
    pub(crate) fn stop_keeping(&mut self) {
        self.is_whole = false;
    }

    pub(crate) fn begin(&mut self, settings: BakeSettings) {
        if let Some((inspector, options)) = &mut self.inspector {
            inspector.begin(options.converted_settings(settings));
        }
    }

    /// Takes triangles that are where a bake will find them, if their part is solid.
    pub(crate) fn add(&mut self, part: &mut Part, triangles: &[[Vec3; 3]]) -> Result<(), Fault> {
        if let Some((inspector, options)) = self.inspector.as_mut().filter(|_| part.solid) {
            let mut converted = Cow::from(triangles);
            if *options != LoadOptions::default() {
                options.convert_triangles(converted.to_mut());
            }
            inspector.inspect(&converted);
        }
        self.keep(part, triangles)
    }

    /// Takes triangles of a mover, about its own origin.
    pub(crate) fn add_moving(&mut self, mover: usize, part: &mut Part, triangles: &[[Vec3; 3]]) -> Result<(), Fault> {
        if part.solid && !triangles.is_empty() {
            let [min, max] = self.movers.entry(mover).or_insert([Vec3::MAX, Vec3::MIN]);
            triangles.as_flattened().iter().for_each(|&corner| (*min, *max) = (min.min(corner), max.max(corner)));
        }
        self.keep(part, triangles)
    }

    /// Shows the inspector a heavy level's doors and movers, once it has all been read.
    pub(crate) fn finish(&mut self, level: &Level) -> Result<(), Fault> {
        let Some((inspector, options)) = self.inspector.as_mut().filter(|_| !self.is_whole) else { return Ok(()) };
        level.pieces().take(level.doors.len()).for_each(|leaf| inspector.inspect(&leaf));
        for (&number, &[min, max]) in &self.movers {
            // A mover is baked as its box, so two corners stand for the triangles that were not kept.
            let mut corners = Part { triangles: vec![[min, max, max]], colour: None, solid: true };
            options.convert_triangles(&mut corners.triangles);
            inspector.inspect(&Mover { parts: vec![corners], ..level.movers[number].clone() }.obstacle_at(0.0));
        }
        inspector.verdict()
    }

    fn keep(&mut self, part: &mut Part, triangles: &[[Vec3; 3]]) -> Result<(), Fault> {
        self.count += triangles.len();
        self.is_whole &= self.room.is_none_or(|room| self.count <= room);
        if self.is_whole {
            part.triangles.extend_from_slice(triangles);
            return Ok(());
        }
        limits::check_triangles(self.count)?;
        self.inspector.as_ref().map_or(Ok(()), |(inspector, _)| inspector.verdict())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::level::UpAxis;

    #[derive(Default)]
    struct Witness(BakeSettings, Vec<[Vec3; 3]>);

    impl Inspector for Witness {
        fn begin(&mut self, settings: BakeSettings) {
            self.0 = settings;
        }

        fn inspect(&mut self, triangles: &[[Vec3; 3]]) {
            self.1.extend(triangles);
        }

        fn verdict(&self) -> Result<(), Fault> {
            Ok(())
        }
    }

    #[test]
    fn an_inspector_sees_the_fixed_solid_parts_however_few_are_kept() {
        let options = LoadOptions::default().with_scale(2.0).with_up(UpAxis::Z).with_flip(true);
        for name in ["version-1.ron", "deck.obj", "quads.glb"] {
            let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name);
            let whole = Level::load_with(&path, &options).unwrap();
            let solid = whole.parts.iter().filter(|part| part.solid).flat_map(|part| &part.triangles);
            for room in [0, 1, 100] {
                let mut witness = Witness::default();
                let level = crate::formats::files::read(
                    &path,
                    &options,
                    &mut Intake::new(Some(room), Some((&mut witness, options))),
                );
                assert!(level.unwrap().parts.iter().map(|part| part.triangles.len()).sum::<usize>() <= room);
                assert!(witness.0 == whole.settings && witness.1.iter().eq(solid.clone()), "{name} with room {room}");
            }
        }
    }
}
