//! How the OBJ and glTF readers hand over their triangles.

use glam::Vec3;

use crate::common::files::Fault;

/// About how many triangles a reader hands over at once.
pub(crate) const BATCH: usize = 1024;

pub(crate) type Sink<'a> = &'a mut dyn FnMut(&[[Vec3; 3]]) -> Result<(), Fault>;
