//! Says where the way to a goal breaks, for `path --explain` and `check`.

use std::fmt;

use wayglass::PathRequest;
use wayglass::explain::{Break, ExplainError, Survey};
use wayglass::glam::Vec3;

#[derive(serde::Serialize)]
pub struct Explanation {
    breaks: Vec<BreakReport>,
    /// Why there are no breaks, for a goal that cannot be reached.
    #[serde(skip_serializing_if = "Option::is_none")]
    unexplained: Option<String>,
}

#[derive(serde::Serialize)]
struct BreakReport {
    at: Vec3,
    cause: &'static str,
    found: f32,
    limit: f32,
    /// The flag or the link that would mend it.
    remedy: Option<String>,
    #[serde(skip)]
    description: String,
}

impl Explanation {
    /// For a goal that can be reached.
    pub const NONE: Self = Self { breaks: Vec::new(), unexplained: None };

    pub fn new(survey: &mut Result<Survey, ExplainError>, request: &PathRequest) -> Self {
        let way = survey.as_mut().map_err(|error| error.clone()).and_then(|survey| survey.way(request));
        let unexplained = match &way {
            Ok(way) => way.breaks.is_empty().then(|| NO_BREAKS.to_owned()),
            Err(error) => Some(error.to_string()),
        };
        Self { breaks: way.iter().flat_map(|way| &way.breaks).map(BreakReport::new).collect(), unexplained }
    }
}

/// What is left to blame when the geometry is sound.
pub const NO_BREAKS: &str =
    "no rule is broken on the way; an area may be forbidden, an island dropped, or a passage too narrow for the grid";

impl BreakReport {
    fn new(own: &Break) -> Self {
        let by_setting = own.setting.map(|value| format!("--{} {value}", own.cause.setting()));
        let by_link =
            own.link.map(|link| format!("a link from {} to {}", coordinates(link.from), coordinates(link.to)));
        Self {
            at: own.at,
            cause: own.cause.name(),
            found: own.found,
            limit: own.limit,
            remedy: by_setting.or(by_link),
            description: format!("{}: {own}", coordinates(own.at)),
        }
    }
}

/// As a flag takes a point, to the nearest centimetre. Adding zero turns -0 into 0.
pub fn coordinates(point: Vec3) -> String {
    let [x, y, z] = ((point * 100.0).round() / 100.0 + 0.0).to_array();
    format!("{x},{y},{z}")
}

impl fmt::Display for Explanation {
    /// Each line begins with a line break.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for BreakReport { description, remedy, .. } in &self.breaks {
            let remedy = remedy.as_ref().map(|remedy| format!("; try {remedy}"));
            write!(formatter, "\nbreak      {description}{}", remedy.unwrap_or_default())?;
        }
        self.unexplained.iter().try_for_each(|reason| write!(formatter, "\nnote       {reason}"))
    }
}
