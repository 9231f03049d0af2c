//! Optimal reciprocal collision avoidance.
//!
//! The velocities that would bring two discs together within some seconds form a cone with a rounded tip. Each of the
//! two takes a share of the least change that leaves that cone, which rules out half of the plane of its velocities. It
//! then takes the velocity nearest to the one that it prefers, from those that every half-plane allows.
//!
//! Van den Berg, Guy, Lin and Manocha, "Reciprocal n-Body Collision Avoidance", 2011.

use glam::DVec2;
use smallvec::SmallVec;

/// The velocities whose part along `normal` is at least `least`.
#[derive(Clone, Copy)]
pub(super) struct HalfPlane {
    pub(super) normal: DVec2,
    pub(super) least: f64,
}

impl HalfPlane {
    #[inline]
    pub(super) fn allows(&self, velocity: DVec2) -> bool {
        velocity.dot(self.normal) >= self.least
    }
}

/// It has room for a body's neighbours and as many walls without allocating.
pub(super) type Planes = SmallVec<[HalfPlane; 16]>;

/// Another disc, as one sees it.
pub(super) struct Encounter {
    /// From the one's centre to the other's.
    pub(super) offset: DVec2,
    /// The one's velocity less the other's.
    pub(super) closing: DVec2,
    /// The sum of their radii.
    pub(super) reach: f64,
}

impl Encounter {
    /// What a disc with this velocity must do, for its share of keeping them apart for `horizon` seconds.
    #[inline]
    pub(super) fn half_plane(&self, velocity: DVec2, share: f64, horizon: f64) -> HalfPlane {
        let Self { offset, closing, reach } = *self;
        let distance_squared = offset.length_squared();
        let (normal, needed) = if distance_squared <= reach * reach {
            // They touch, and contacts will part them. It is enough that they come no nearer.
            let normal = (-offset).normalize_or(DVec2::X);
            (normal, -closing.dot(normal))
        } else {
            let rate = horizon.recip();
            let from_tip = closing - offset * rate;
            let along = from_tip.dot(offset);
            if along < 0.0 && along * along > reach * reach * from_tip.length_squared() {
                let (normal, length) = from_tip.normalize_and_length();
                (normal, reach * rate - length)
            } else {
                let hand = if offset.perp_dot(from_tip) >= 0.0 { 1.0 } else { -1.0 };
                let tangent = (distance_squared - reach * reach).sqrt();
                let normal = (offset.perp() * (hand * tangent) - offset * reach) * distance_squared.recip();
                (normal, -closing.dot(normal))
            }
        };
        HalfPlane { normal, least: velocity.dot(normal) + share * needed }
    }
}

/// The velocity nearest to `preferred` that the half-planes allow, and that is no faster than `top_speed`.
///
/// They are in order of importance. Where there is no such velocity, a later one is eased until there is.
#[inline]
pub(super) fn best_velocity(preferred: DVec2, top_speed: f64, planes: &mut [HalfPlane]) -> DVec2 {
    let mut best = preferred.clamp_length_max(top_speed);
    for count in 0..planes.len() {
        let (earlier, [plane, ..]) = planes.split_at_mut(count) else { break };
        // If the best so far is ruled out, the new best lies on the border of the plane that rules it out.
        for _ in 0..3 {
            if plane.allows(best) {
                break;
            }
            match best_on_border(plane, earlier, preferred, top_speed) {
                Some(found) => best = found,
                None => plane.least = plane.least.midpoint(best.dot(plane.normal)),
            }
        }
        plane.least = plane.least.min(best.dot(plane.normal));
    }
    best
}

#[inline]
fn best_on_border(plane: &HalfPlane, earlier: &[HalfPlane], preferred: DVec2, top_speed: f64) -> Option<DVec2> {
    let (foot, along) = (plane.normal * plane.least, plane.normal.perp());
    let half_chord = Some(top_speed * top_speed - plane.least * plane.least).filter(|&square| square >= 0.0)?.sqrt();
    let (mut low, mut high) = (-half_chord, half_chord);
    for other in earlier {
        let (slope, shortfall) = (along.dot(other.normal), other.least - foot.dot(other.normal));
        match slope {
            1e-9.. => low = low.max(shortfall / slope),
            ..-1e-9 => high = high.min(shortfall / slope),
            _ if shortfall > 1e-9 => return None,
            _ => {}
        }
    }
    (low <= high).then(|| foot + along * preferred.dot(along).clamp(low, high))
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn two_discs_that_each_do_their_half_never_touch_within_the_horizon() {
        let mut random = StdRng::seed_from_u64(0);
        let mut vector = |most: f64| DVec2::new(random.random_range(-most..most), random.random_range(-most..most));
        for _ in 0..2_000 {
            let (offset, velocities) = (vector(4.0), [vector(2.0), vector(2.0)]);
            let [own, other] = [(1.0, 0), (-1.0, 1)].map(|(sign, disc)| {
                let encounter =
                    Encounter { offset: offset * sign, closing: (velocities[0] - velocities[1]) * sign, reach: 0.8 };
                best_velocity(vector(2.0), 10.0, &mut [encounter.half_plane(velocities[disc], 0.5, 2.0)])
            });
            let least =
                (0..=200).map(|step| (offset + (other - own) * f64::from(step) / 100.0).length()).fold(9.0, f64::min);
            assert!(least >= offset.length().min(0.8) - 1e-9, "{offset} {velocities:?}");
        }
    }
}
