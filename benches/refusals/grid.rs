//! A rolling square of ground.

/// In metres. With the default agent it has only just too many cells, so a file of it must be read to the end.
pub const SIDE: f32 = 1415.0;

#[derive(Clone, Copy)]
pub struct Grid {
    /// Along each side.
    pub quads: u32,
    pub side: f32,
}

impl Grid {
    pub fn whole(quads: u32) -> Self {
        Self { quads, side: SIDE }
    }

    pub fn vertices(self) -> impl Iterator<Item = [f32; 3]> {
        let places = move || (0..=self.quads).map(move |step| step as f32 * self.side / self.quads as f32);
        places().flat_map(move |z| places().map(move |x| [x, (x * 0.05).sin() * (z * 0.03).cos(), z]))
    }

    /// The numbers of their corners, from 0.
    pub fn quads(self) -> impl Iterator<Item = [u32; 4]> {
        let row = self.quads + 1;
        let firsts = (0..self.quads).flat_map(move |z| (0..self.quads).map(move |x| z * row + x));
        firsts.map(move |first| [first, first + row, first + row + 1, first + 1])
    }

    pub fn triangles(self) -> impl Iterator<Item = [u32; 3]> {
        self.quads().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]])
    }
}
