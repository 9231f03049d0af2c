//! What agents see of one another in one step, and who is near whom.

use glam::{DVec2, IVec2};

use super::{Agent, AgentState, Control, plan_view};

/// Who gives way to whom. Each makes room for those after it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    #[default]
    Resting,
    /// At a narrow place, for its turn.
    Waiting,
    /// To a goal that it has stepped aside from.
    Returning,
    Walking,
    /// It has the right of way through a narrow place.
    Passing,
    Driven,
    /// The crowd cannot move it.
    Immovable,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Body {
    pub(super) at: DVec2,
    pub(super) velocity: DVec2,
    /// What it would do if it were alone.
    pub(super) preferred: DVec2,
    pub(super) radius: f64,
    /// Of its feet and of its head.
    pub(super) heights: [f32; 2],
    pub(super) standing: Standing,
    /// Its standing and what settles ties within that, or those of whoever it is making way for.
    pub(super) rank: (Standing, f32),
    pub(super) is_pushing: bool,
    /// Whether it has been getting nowhere for a while.
    pub(super) is_stuck: bool,
    /// Whether what it prefers is to get out of another's way.
    pub(super) is_making_way: bool,
    /// Whether it only keeps a link's landing clear for its agent.
    pub(super) is_reservation: bool,
    pub(super) agent: u32,
    /// How far off it takes notice of others.
    pub(super) range: f64,
    /// The farthest that it can go in this step.
    pub(super) stride: f64,
}

impl Body {
    pub(super) fn of(agent: &Agent, number: u32, preferred: DVec2, seconds: f64, whim: f32) -> Self {
        /// It looks as far as it goes in this many seconds, within a limit in radii.
        const FORESIGHT: (f64, f64) = (1.1, 12.0);
        const STUCK: f64 = 0.3;

        let is_moved_by_game = agent.spec.control == Control::Free || agent.flight.is_some();
        let standing = match agent.state {
            _ if is_moved_by_game || agent.spec.speed == 0.0 => Standing::Immovable,
            _ if agent.drive.is_some() => Standing::Driven,
            _ if !agent.is_under_way() => Standing::Resting,
            _ if agent.passage.is_refused() => Standing::Waiting,
            _ if agent.passage.has_way() => Standing::Passing,
            AgentState::Arrived => Standing::Returning,
            _ => Standing::Walking,
        };
        // Through a narrow place the one in front goes first. Elsewhere it is the one that has waited longest.
        let priority = match standing {
            Standing::Passing => -agent.passage.distance_to_exit(agent.remaining_distance().into()),
            _ => agent.patience.delay,
        };
        let (stride, retreat) =
            (agent.top_speed() * seconds, agent.patience.retreat(preferred).filter(|_| standing < Standing::Driven));
        Self {
            at: agent.at,
            velocity: agent.velocity,
            preferred: retreat.unwrap_or(preferred),
            radius: agent.radius,
            heights: [agent.position.y, agent.position.y + agent.height],
            standing,
            rank: (standing, priority as f32 + 0.01 * whim),
            is_stuck: agent.patience.stalled_for > STUCK,
            is_making_way: false,
            is_pushing: agent.patience.impatience > 0.5 || (standing == Standing::Driven && preferred != DVec2::ZERO),
            is_reservation: false,
            agent: number,
            range: agent.radius + (agent.top_speed() * FORESIGHT.0).min(agent.radius * FORESIGHT.1).max(2.0 * stride),
            stride,
        }
    }

    /// A stand-in for an agent, where a link will land it.
    pub(super) fn reservation(self, landing: glam::Vec3) -> Self {
        Self {
            at: plan_view(landing),
            velocity: DVec2::ZERO,
            preferred: DVec2::ZERO,
            heights: [landing.y, landing.y + self.heights[1] - self.heights[0]],
            standing: Standing::Immovable,
            rank: (Standing::Immovable, 0.0),
            is_reservation: true,
            ..self
        }
    }

    #[inline]
    pub(super) fn outranks(&self, other: &Self) -> bool {
        (self.rank, self.agent) > (other.rank, other.agent)
    }

    /// Whether they could touch. One on a bridge has nothing to do with one beneath it.
    #[inline]
    pub(super) fn shares_storey_with(&self, other: &Self) -> bool {
        self.heights[0] < other.heights[1] && other.heights[0] < self.heights[1]
    }
}

/// The most others that a body heeds. They are the nearest.
const MOST_NEIGHBOURS: usize = 8;

#[derive(Default)]
pub(super) struct Neighbourhood {
    /// The bodies, by the hash of the square that they are in.
    sorted: Vec<(IVec2, u32)>,
    starts: Vec<u32>,
    /// Each body's neighbours, one body after another.
    neighbours: Vec<u32>,
    ends: Vec<u32>,
    /// Every pair that could touch within this step.
    pub(super) pairs: Vec<[u32; 2]>,
}

impl Neighbourhood {
    #[inline]
    pub(super) fn of(&self, body: usize) -> &[u32] {
        let start = body.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.neighbours[start as usize..self.ends[body] as usize]
    }

    pub(super) fn survey(&mut self, bodies: &[Body]) {
        let widest = bodies.iter().map(|body| body.radius).fold(0.0, f64::max);
        let side = bodies.iter().map(|body| body.range + widest).fold(1e-3, f64::max);
        let square = |body: &Body| (body.at / side).floor().as_ivec2();

        let mask = (2 * bodies.len()).next_power_of_two() as u32 - 1;
        let bucket =
            |square: IVec2| ((square.y as u32).wrapping_mul(0x9E37_79B1) >> 8).wrapping_add(square.x as u32) & mask;

        self.starts.clear();
        self.starts.resize(mask as usize + 2, 0);
        bodies.iter().for_each(|body| self.starts[bucket(square(body)) as usize] += 1);
        (1..self.starts.len()).for_each(|place| self.starts[place] += self.starts[place - 1]);
        self.sorted.resize(bodies.len(), Default::default());
        for (number, body) in bodies.iter().enumerate().rev() {
            let start = &mut self.starts[bucket(square(body)) as usize];
            *start -= 1;
            self.sorted[*start as usize] = (square(body), number as u32);
        }

        let (neighbours, ends, pairs) = (&mut self.neighbours, &mut self.ends, &mut self.pairs);
        neighbours.clear();
        ends.clear();
        pairs.clear();
        let mut near: Vec<(f64, u32)> = Vec::new();
        for (number, body) in (0..).zip(bodies) {
            near.clear();
            let home = square(body);
            for offset in (-1..=1).flat_map(|z| (-1..=1).map(move |x| IVec2::new(x, z))) {
                let wanted = home.wrapping_add(offset);
                let place = bucket(wanted) as usize;
                for &(found, other) in &self.sorted[self.starts[place] as usize..self.starts[place + 1] as usize] {
                    let neighbour = &bodies[other as usize];
                    let distance = body.at.distance_squared(neighbour.at);
                    if found != wanted || neighbour.agent == body.agent || !body.shares_storey_with(neighbour) {
                        continue;
                    }
                    near.extend((distance < (body.range + neighbour.radius).powi(2)).then_some((distance, other)));
                    let reach = body.radius + neighbour.radius + body.stride + neighbour.stride;
                    pairs.extend((number < other && distance < reach * reach).then_some([number, other]));
                }
            }
            near.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            neighbours.extend(near.iter().take(MOST_NEIGHBOURS).map(|&(_, other)| other));
            ends.push(neighbours.len() as u32);
        }
    }
}
