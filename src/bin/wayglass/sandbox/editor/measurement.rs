//! The size of what is being dragged out, and a warning for a link that nobody could cross.

use wayglass::level::Edit;

use crate::sandbox::prelude::*;

/// The most that a person in a game is believed to do, in multiples of their own height.
const LONGEST_JUMP: f32 = 3.5;
const HIGHEST_JUMP: f32 = 1.5;
const DEEPEST_FALL: f32 = 5.0;

pub struct Measurement {
    pub size: String,
    pub warning: Option<&'static str>,
}

impl Measurement {
    pub fn of(edit: &Edit, agent: AgentSize) -> Option<Self> {
        match *edit {
            Edit::AddLink(link) => Some(Self::of_link(&link, agent)),
            Edit::AddWall { ends, .. } | Edit::AddDoor(ends) | Edit::AddPlatform { track: ends, .. } => {
                Some(Self { size: size(ends), warning: None })
            }
            _ => None,
        }
    }

    pub fn of_link(link: &Link, agent: AgentSize) -> Self {
        let span = (link.to - link.from) / agent.height;
        let (across, rise) = (span.xz().length(), if link.two_way { span.y.abs() } else { span.y });
        let warning = match link.kind {
            LinkKind::Jump | LinkKind::Drop if across > LONGEST_JUMP => Some("That is too far to jump."),
            LinkKind::Jump | LinkKind::Drop if rise > HIGHEST_JUMP => Some("That is too high to jump."),
            LinkKind::Jump | LinkKind::Drop if -span.y > DEEPEST_FALL => Some("That is too far to fall."),
            LinkKind::Ladder if across > span.y.abs().max(1.0) => Some("That is too flat for a ladder."),
            _ => None,
        };
        Self { size: size([link.from, link.to]), warning }
    }
}

fn size([from, to]: [Vec3; 2]) -> String {
    let length = format!("{:.2} m long", from.xz().distance(to.xz()));
    match to.y - from.y {
        -0.005..0.005 => length,
        rise => format!("{length}, {:.2} m {}", rise.abs(), if rise > 0.0 { "up" } else { "down" }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_link_that_nobody_could_cross_gets_a_warning() {
        let measure = |kind, to| Measurement::of_link(&Link::one_way(kind, Vec3::ZERO, to), AgentSize::default());
        let absurd = measure(LinkKind::Jump, Vec3::new(80.0, 14.0, 0.0));
        assert_eq!((&*absurd.size, absurd.warning), ("80.00 m long, 14.00 m up", Some("That is too far to jump.")));
        assert_eq!(measure(LinkKind::Jump, Vec3::new(3.0, -1.0, 0.0)).warning, None);
        assert_eq!(measure(LinkKind::Ladder, Vec3::new(1.0, 14.0, 0.0)).warning, None);
        assert_eq!(measure(LinkKind::Teleport, Vec3::new(80.0, 14.0, 0.0)).warning, None);
    }
}
