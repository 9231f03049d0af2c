//! Who is near whom in one step.

use glam::{DVec2, IVec2};

use super::bodies::Body;
use crate::common::geometry::{UNITS_PER_CELL, cell_at};

/// The most others that a body heeds. They are the nearest.
const MOST_NEIGHBOURS: usize = 8;

/// As much of a body as it takes to find its neighbours. A large crowd's bodies would not fit in the cache.
#[derive(Clone, Copy, Default)]
struct Marker {
    at: DVec2,
    radius: f64,
    stride: f64,
    range: f64,
    heights: [f32; 2],
    square: IVec2,
    body: u32,
    agent: u32,
}

impl Marker {
    /// One on a bridge has nothing to do with one beneath it.
    #[inline]
    fn may_meet(&self, other: &Self) -> bool {
        (self.agent != other.agent) & (self.heights[0] < other.heights[1]) & (other.heights[0] < self.heights[1])
    }
}

#[derive(Default)]
pub(super) struct Neighbourhood {
    /// By the hash of the square that they are in.
    markers: Vec<Marker>,
    starts: Vec<u32>,
    /// Each body's neighbours, the nearest first, and how many it has.
    neighbours: Vec<([u32; MOST_NEIGHBOURS], u32)>,
    /// Every pair that could touch within this step, in order.
    pub(super) pairs: Vec<[u32; 2]>,
}

impl Neighbourhood {
    #[inline]
    pub(super) fn of(&self, body: usize) -> &[u32] {
        let (all, count) = &self.neighbours[body];
        &all[..*count as usize]
    }

    pub(super) fn survey(&mut self, bodies: &[Body]) {
        self.sort(bodies);
        self.neighbours.resize(bodies.len(), Default::default());
        let mut pairs = std::mem::take(&mut self.pairs);
        pairs.clear();
        let mut neighbours = std::mem::take(&mut self.neighbours);
        let mut near = vec![0u64; bodies.len() + 1];
        // Square by square, so that each finds in the cache those whom the last one looked at.
        for own in &self.markers {
            let mut count = 0;
            for row in -1..=1 {
                let west = own.square.wrapping_add(IVec2::new(-1, row));
                for other in self.three_from(west).into_iter().flatten() {
                    let distance = own.at.distance_squared(other.at);
                    let counts = (other.square.y == west.y) & own.may_meet(other);
                    // Floats that are not negative sort like their bits.
                    near[count] = u64::from((distance as f32).to_bits()) << 32 | u64::from(other.body);
                    count += usize::from(counts & (distance < (own.range + other.radius).powi(2)));
                    let reach = own.radius + other.radius + own.stride + other.stride;
                    if counts & (own.body < other.body) & (distance < reach * reach) {
                        pairs.push([own.body, other.body]);
                    }
                }
            }
            near[..count].sort_unstable();
            let (all, kept) = &mut neighbours[own.body as usize];
            all.iter_mut().zip(&near[..count]).for_each(|(neighbour, &key)| *neighbour = key as u32);
            *kept = count.min(MOST_NEIGHBOURS) as u32;
        }
        pairs.sort_unstable();
        (self.pairs, self.neighbours) = (pairs, neighbours);
    }

    fn sort(&mut self, bodies: &[Body]) {
        let widest = bodies.iter().map(|body| body.radius).fold(0.0, f64::max);
        let side = bodies.iter().map(|body| body.range + widest).fold(1e-3, f64::max);
        let square = |body: &Body| cell_at(body.at * (UNITS_PER_CELL as f64 / side));
        self.starts.clear();
        self.starts.resize((2 * bodies.len()).next_power_of_two().max(4) + 1, 0);
        let buckets: Vec<usize> = bodies.iter().map(|body| self.bucket(square(body))).collect();
        buckets.iter().for_each(|&bucket| self.starts[bucket] += 1);
        (1..self.starts.len()).for_each(|place| self.starts[place] += self.starts[place - 1]);
        self.markers.resize(bodies.len(), Marker::default());
        for (number, (body, bucket)) in bodies.iter().zip(buckets).enumerate().rev() {
            let Body { at, radius, stride, range, heights, agent, .. } = *body;
            self.starts[bucket] -= 1;
            self.markers[self.starts[bucket] as usize] =
                Marker { at, radius, stride, range, heights, square: square(body), body: number as u32, agent };
        }
    }

    /// The buckets are a ring, in which squares that are side by side follow one another.
    #[inline]
    fn bucket(&self, square: IVec2) -> usize {
        let count = self.starts.len() - 1;
        // Rows of about the ring's square root keep the rows above and below close by in memory.
        let row_length = (1 << (count.ilog2() / 2)) + 1;
        square.y.wrapping_mul(row_length).wrapping_add(square.x) as usize & (count - 1)
    }

    /// The markers of three squares in a row, and of any others in their buckets.
    #[inline]
    fn three_from(&self, west: IVec2) -> [&[Marker]; 2] {
        let (first, count) = (self.bucket(west), self.starts.len() - 1);
        let between = |first: usize, end: usize| &self.markers[self.starts[first] as usize..self.starts[end] as usize];
        [between(first, count.min(first + 3)), between(0, (first + 3).saturating_sub(count))]
    }
}
