//! What a search can tell an observer about itself.

use glam::Vec3;

/// One thing that a search did. Node numbers hold within one trace, and costs are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum TraceEvent {
    /// A node went on the open list, or got another parent.
    #[non_exhaustive]
    Opened {
        /// Which node.
        node: u32,
        /// Where it is. For an interval, this is where a path to the goal would best cross it.
        position: Vec3,
        /// Where the straight line to it begins.
        parent: Vec3,
        /// The cost from the start.
        g: f32,
        /// The estimate of the cost to the goal.
        h: f32,
        /// The ends of one of Polyanya's intervals, whose root is `parent`.
        interval: Option<[Vec3; 2]>,
    },
    /// A node came off the open list. What follows, up to the next such event, is its expansion.
    #[non_exhaustive]
    Closed {
        /// Which node.
        node: u32,
    },
    /// A sight line was tested.
    #[non_exhaustive]
    Sight {
        /// Its ends.
        line: [Vec3; 2],
        /// Whether nothing was in the way.
        is_clear: bool,
    },
    /// A jump ran along this line, and landed on a jump point.
    #[non_exhaustive]
    Jump {
        /// Its ends.
        line: [Vec3; 2],
    },
    /// One search has ended and a second begins, with nodes of its own.
    NextPhase,
}

pub(crate) trait Observer: Default + Send + Sync + 'static {
    const IS_WATCHING: bool;

    /// The event is made only if it is wanted.
    fn see(&mut self, event: impl FnOnce() -> TraceEvent);

    fn take(&mut self) -> Vec<TraceEvent>;
}

/// The observer that costs nothing.
#[derive(Default)]
pub(crate) struct Unobserved;

impl Observer for Unobserved {
    const IS_WATCHING: bool = false;

    #[inline(always)]
    fn see(&mut self, _event: impl FnOnce() -> TraceEvent) {}

    fn take(&mut self) -> Vec<TraceEvent> {
        Vec::new()
    }
}

#[derive(Default)]
pub(crate) struct Recorder(Vec<TraceEvent>);

/// About 300 MB.
const MAX_EVENTS: usize = 4_000_000;

impl Observer for Recorder {
    const IS_WATCHING: bool = true;

    fn see(&mut self, event: impl FnOnce() -> TraceEvent) {
        if self.0.len() < MAX_EVENTS {
            self.0.push(event());
        }
    }

    fn take(&mut self) -> Vec<TraceEvent> {
        std::mem::take(&mut self.0)
    }
}
