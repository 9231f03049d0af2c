//! The events that a search reports to an observer, for replays.

use glam::Vec3;

/// One step of a search. Node numbers are valid only within one trace, and costs are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum TraceEvent {
    /// A node was put on the open list, or was given another parent.
    #[non_exhaustive]
    Opened {
        /// The node's number.
        node: u32,
        /// The node's position. For an interval, this is where a path to the goal would best cross it.
        position: Vec3,
        /// Where the straight line to the node begins.
        parent: Vec3,
        /// The cost from the start.
        g: f32,
        /// The estimate of the cost to the goal.
        h: f32,
        /// The ends of one of Polyanya's intervals, whose root is `parent`.
        interval: Option<[Vec3; 2]>,
    },
    /// A node was taken off the open list. The events up to the next `Closed` are its expansion.
    #[non_exhaustive]
    Closed {
        /// The node's number.
        node: u32,
    },
    /// A sight line was tested.
    #[non_exhaustive]
    Sight {
        /// The ends of the line.
        line: [Vec3; 2],
        /// Whether nothing was in the way.
        is_clear: bool,
    },
    /// A jump ran along this line, and ended at a jump point.
    #[non_exhaustive]
    Jump {
        /// The ends of the line.
        line: [Vec3; 2],
    },
    /// One search has ended and a second begins, with its own node numbers.
    NextPhase,
}

pub(crate) trait Observer: Default + Send + Sync + 'static {
    const IS_RECORDING: bool;

    /// Records an event. The closure is called only if the observer wants the event.
    fn record(&mut self, event: impl FnOnce() -> TraceEvent);

    fn take(&mut self) -> Vec<TraceEvent>;
}

/// The observer for ordinary queries. It records nothing, and compiles away.
#[derive(Default)]
pub(crate) struct Unobserved;

impl Observer for Unobserved {
    const IS_RECORDING: bool = false;

    #[inline(always)]
    fn record(&mut self, _event: impl FnOnce() -> TraceEvent) {}

    fn take(&mut self) -> Vec<TraceEvent> {
        Vec::new()
    }
}

/// The observer that keeps every event.
#[derive(Default)]
pub(crate) struct Recorder(Vec<TraceEvent>);

/// A trace stops growing at this many events, which take about 300 MB.
const MAX_EVENTS: usize = 4_000_000;

impl Observer for Recorder {
    const IS_RECORDING: bool = true;

    fn record(&mut self, event: impl FnOnce() -> TraceEvent) {
        if self.0.len() < MAX_EVENTS {
            self.0.push(event());
        }
    }

    fn take(&mut self) -> Vec<TraceEvent> {
        std::mem::take(&mut self.0)
    }
}
