//! Takes triangles from the readers a few at a time, so that a level can be refused before it fills the memory.

use glam::Vec3;

use super::error::Fault;
use super::{LoadOptions, Part};
use crate::settings::BakeSettings;

/// About how many triangles a reader hands over at once.
pub(super) const BATCH: usize = 8192;

/// Where a model's reader hands them. A fault ends the reading.
pub(super) type Sink<'a> = &'a mut dyn FnMut(&[[Vec3; 3]]) -> Result<(), Fault>;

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
    pub(super) room: usize,
    pub(super) count: usize,
    inspector: Option<(&'a mut dyn Inspector, LoadOptions)>,
}

impl<'a> Intake<'a> {
    pub(crate) fn unlimited() -> Self {
        Self::with_room(usize::MAX)
    }

    pub(super) fn with_room(room: usize) -> Self {
        Self { room, count: 0, inspector: None }
    }

    /// The inspector is heeded only once there is no more room.
    pub(crate) fn inspected(room: usize, inspector: &'a mut dyn Inspector, options: &LoadOptions) -> Self {
        Self { inspector: Some((inspector, *options)), ..Self::with_room(room) }
    }

    /// Whether some triangles were not kept.
    pub(crate) fn has_overflowed(&self) -> bool {
        self.count > self.room
    }

    pub(super) fn begin(&mut self, settings: BakeSettings) {
        if let Some((inspector, options)) = &mut self.inspector {
            inspector.begin(options.converted_settings(settings));
        }
    }

    /// Takes triangles that are where a bake will find them, if their part is solid.
    pub(super) fn add(&mut self, part: &mut Part, triangles: &[[Vec3; 3]]) -> Result<(), Fault> {
        if let Some((inspector, options)) = self.inspector.as_mut().filter(|_| part.solid) {
            let mut converted = triangles.to_vec();
            options.convert_triangles(&mut converted);
            inspector.inspect(&converted);
        }
        self.add_unseen(part, triangles)
    }

    /// Takes triangles that have yet to be put in their place.
    pub(super) fn add_unseen(&mut self, part: &mut Part, triangles: &[[Vec3; 3]]) -> Result<(), Fault> {
        self.count += triangles.len();
        if self.has_overflowed() {
            return self.inspector.as_ref().map_or(Ok(()), |(inspector, _)| inspector.verdict());
        }
        part.triangles.extend_from_slice(triangles);
        Ok(())
    }
}
