//! Finds the discs near a point: a hashed grid that is sorted anew for each step.

use glam::{DVec2, IVec2};

/// As little of a body as it takes to find it, so that a large crowd stays in the cache.
#[derive(Clone, Copy, Default)]
pub(in crate::crowd) struct Disc {
    pub at: DVec2,
    pub radius: f32,
    /// Of its bottom and of its top.
    pub heights: [f32; 2],
    pub index: u32,
}

/// How many discs are listed before they are visited.
const LIST: usize = 32;

#[derive(Default)]
pub(in crate::crowd) struct DiscGrid {
    /// By bucket, so those that are close in the level are close here.
    discs: Vec<Disc>,
    /// The row of each disc. Rows share buckets, and this tells them apart.
    rows: Vec<i32>,
    /// Where each bucket begins, and then where the last ends.
    starts: Vec<u32>,
    squares_per_metre: f64,
    widest: f64,
}

impl DiscGrid {
    /// `side` is that of a square, in metres. The usual range of a search is best.
    pub fn fill(&mut self, discs: &[Disc], side: f64) {
        self.squares_per_metre = side.max(f64::from(f32::EPSILON)).recip();
        self.widest = discs.iter().fold(0.0, |widest, disc| disc.radius.max(widest)).into();
        self.starts.clear();
        self.starts.resize((2 * discs.len()).next_power_of_two() + 1, 0);
        for disc in discs {
            let bucket = self.bucket(self.square(disc.at));
            self.starts[bucket] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.discs.resize(discs.len(), Disc::default());
        self.rows.resize(discs.len(), 0);
        for disc in discs.iter().rev() {
            let square = self.square(disc.at);
            let bucket = self.bucket(square);
            self.starts[bucket] -= 1;
            let place = self.starts[bucket] as usize;
            (self.discs[place], self.rows[place]) = (*disc, square.y);
        }
    }

    pub fn discs(&self) -> &[Disc] {
        &self.discs
    }

    /// Shows `visit` each disc on the same storey whose edge is within `reach` of a centre, with its squared distance.
    #[inline]
    pub fn visit_near(&self, at: DVec2, heights: [f32; 2], reach: f64, mut visit: impl FnMut(&Disc, f64)) {
        // Those in reach are listed without a branch, since which they are cannot be predicted.
        let (mut found, mut count) = ([0; LIST], 0);
        let mut flush = |found: &[u32]| {
            found
                .iter()
                .map(|&place| &self.discs[place as usize])
                .for_each(|disc| visit(disc, at.distance_squared(disc.at)));
        };
        let [min, max] = [self.square(at - (reach + self.widest)), self.square(at + (reach + self.widest))];
        let buckets = self.starts.len() - 1;
        // A search that is wider than the ring would find its discs twice, so it reads them all as one row.
        let size = max.as_i64vec2() - min.as_i64vec2() + 1;
        let is_wide = size.max_element() >= buckets as i64;
        for row in min.y..=if is_wide { min.y } else { max.y } {
            let first = self.bucket(IVec2::new(min.x, row));
            let end = first + if is_wide { buckets } else { size.x as usize };
            let mut place = self.starts[first] as usize;
            let length =
                self.starts[end & (buckets - 1)] as usize + usize::from(end >= buckets) * self.discs.len() - place;
            for _ in 0..length {
                place = if place == self.discs.len() { 0 } else { place };
                let disc = &self.discs[place];
                let is_near = at.distance_squared(disc.at) < (reach + f64::from(disc.radius)).powi(2);
                let is_on_storey = (heights[0] < disc.heights[1]) & (disc.heights[0] < heights[1]);
                found[count % LIST] = place as u32;
                count += usize::from(is_near & is_on_storey & (is_wide | (self.rows[place] == row)));
                if count == LIST {
                    flush(&found[..std::mem::take(&mut count)]);
                }
                place += 1;
            }
        }
        flush(&found[..count]);
    }

    #[inline]
    fn square(&self, at: DVec2) -> IVec2 {
        // A cast rounds towards zero, so it is made far from there. It saturates for absurd positions.
        (at * self.squares_per_metre + f64::from(i32::MAX / 2)).as_ivec2()
    }

    /// The buckets are a ring, in which squares that are side by side follow one another.
    #[inline]
    fn bucket(&self, square: IVec2) -> usize {
        let count = self.starts.len() - 1;
        // Rows of about the ring's square root keep the rows above and below close by in memory.
        let row_length = (1 << (count.ilog2() / 2)) + 1;
        square.y.wrapping_mul(row_length).wrapping_add(square.x) as usize & (count - 1)
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn it_finds_each_disc_in_reach_once() {
        let mut random = StdRng::seed_from_u64(0);
        for (count, side) in [(1, 1.0), (3, 0.1), (40, 0.5), (300, 3.0), (300, 100.0)] {
            let mut disc = |index| Disc {
                at: DVec2::new(random.random_range(-20.0..20.0), random.random_range(-20.0..20.0)),
                radius: random.random_range(0.0..2.0),
                heights: [0.0, 2.0].map(|height| height + (index % 3) as f32 * 1.5),
                index,
            };
            let (discs, mut grid) = ((0..count).map(&mut disc).collect::<Vec<_>>(), DiscGrid::default());
            grid.fill(&discs, side);
            for own in &discs {
                let mut found = Vec::new();
                grid.visit_near(own.at, own.heights, 4.0, |disc, _| found.push(disc.index));
                found.sort_unstable();
                let is_near = |other: &&Disc| {
                    own.at.distance(other.at) < 4.0 + f64::from(other.radius)
                        && (own.heights[0] - other.heights[0]).abs() < 2.0
                };
                assert_eq!(found, discs.iter().filter(is_near).map(|disc| disc.index).collect::<Vec<_>>());
            }
        }
    }
}
