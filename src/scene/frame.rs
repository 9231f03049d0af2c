//! Puts an object's triangles where its scene has it.

use glam::{Affine3A, Vec3};

use super::shapes::Triangles;
use crate::common::files::Fault;
use crate::formats::intake::Intake;
use crate::level::{Part, UpAxis, transformed};

/// What an object inherits from the groups around it.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) transform: Affine3A,
    pub(super) colour: Option<[u8; 3]>,
    pub(super) solid: bool,
    /// The number of the mover that it is part of. It is then not where it is made.
    pub(super) mover: Option<usize>,
}

impl Frame {
    pub(super) const OUTERMOST: Self = Self { transform: Affine3A::IDENTITY, colour: None, solid: true, mover: None };

    pub(super) fn empty_part(self) -> Part {
        Part { triangles: Vec::new(), colour: self.colour, solid: self.solid }
    }

    pub(super) fn place(
        self,
        triangles: impl IntoIterator<Item = [Vec3; 3]>,
        part: &mut Part,
        intake: &mut Intake,
    ) -> Result<(), Fault> {
        let placed: Triangles = transformed(triangles, self.transform).collect();
        match self.mover {
            Some(mover) => intake.add_moving(mover, part, &placed),
            None => intake.add(part, &placed),
        }
    }
}

/// Where a model stands, and how its file is to be taken.
#[derive(Clone, Copy)]
pub(super) struct ModelCopy {
    pub(super) frame: Frame,
    pub(super) up: UpAxis,
    pub(super) flip: bool,
}

impl ModelCopy {
    pub(super) fn place(self, triangles: &[[Vec3; 3]], part: &mut Part, intake: &mut Intake) -> Result<(), Fault> {
        let upright = transformed(triangles.iter().copied(), self.up.to_y_up());
        self.frame.place(upright.map(|[a, b, c]| if self.flip { [a, c, b] } else { [a, b, c] }), part, intake)
    }
}
