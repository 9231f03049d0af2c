//! Baking, its settings, and the diagnosis of a level that bakes badly.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::time::Duration;

use wayglass::glam::Vec3;
use wayglass::level::{Link, LoadOptions, ReadyMade, UpAxis, Zone};
use wayglass::{
    AgentSize, BakeError, BakeSettings, BakeStage, Baker, Diagnosis, Filter, Meaning, NavWorld, Progress, Rejection,
    SettingError, bake, bake_stages, bake_with_progress, rejected_floor,
};

functions! {
    fn bake(triangles: &[[Vec3; 3]], settings: &BakeSettings) -> Result<NavWorld, BakeError>;
    fn bake_stages(
        triangles: &[[Vec3; 3]], settings: &BakeSettings, progress: &Progress
    ) -> Result<Vec<BakeStage>, BakeError>;
    fn bake_with_progress(
        triangles: &[[Vec3; 3]], settings: &BakeSettings, progress: &Progress
    ) -> Result<NavWorld, BakeError>;
    fn rejected_floor(
        triangles: &[[Vec3; 3]], settings: &BakeSettings, progress: &Progress
    ) -> Result<Vec<([Vec3; 2], Rejection)>, BakeError>;
}

implements!(AgentSize: Clone + Copy + Debug + Default + PartialEq + Send + Sync);
fields!(AgentSize { radius: f32, height: f32, step: f32, slope: f32 });
methods!(AgentSize {
    fn new(radius: f32, height: f32) -> AgentSize;
});

implements!(BakeError: Clone + Debug + Display + Error + From<SettingError> + PartialEq + Send + Sync);
variants!(BakeError {
    Setting(SettingError), NotFinite { triangle: usize, .. },
    TooLarge { width: f64, depth: f64, cell: f32, what: &'static str, needed: f64, limit: f64, .. }, Cancelled,
});

implements!(BakeSettings: Clone + Copy + Debug + Default + PartialEq + Send + Sync);
fields!(BakeSettings {
    agent: AgentSize, cell: Option<f32>, tile: Option<f32>, drop: f32, jump: f32, bounds: Option<[Vec3; 2]>,
});
methods!(BakeSettings {
    fn with_radius(self, metres: f32) -> BakeSettings;
    fn with_height(self, metres: f32) -> BakeSettings;
    fn with_step(self, metres: f32) -> BakeSettings;
    fn with_slope(self, degrees: f32) -> BakeSettings;
    fn with_cell(self, metres: f32) -> BakeSettings;
    fn with_tile(self, metres: f32) -> BakeSettings;
    fn with_drop(self, metres: f32) -> BakeSettings;
    fn with_jump(self, metres: f32) -> BakeSettings;
    fn with_bounds(self, corner: Vec3, opposite: Vec3) -> BakeSettings;
    fn with_other_size(self, size: AgentSize) -> BakeSettings;
    fn sizes(&self) -> impl Iterator<Item = AgentSize> + use<>;
    fn cell_size(&self) -> f32;
    fn tile_size(&self) -> f32;
    fn validate(&self) -> Result<(), SettingError>;
});

implements!(BakeStage: Clone + Debug + Send + Sync);
fields!(BakeStage {
    name: &'static str, summary: &'static str, elapsed: Duration, boxes: Vec<([Vec3; 2], Meaning)>,
    lines: Vec<([Vec3; 2], Meaning)>,
});

implements!(Baker: Debug + Send + Sync);
methods!(Baker {
    fn new(settings: &BakeSettings) -> Result<Baker, BakeError>;
    fn ready_made(ready_made: &ReadyMade, settings: &BakeSettings) -> Result<Baker, BakeError>;
    fn set_piece(&mut self, key: u64, triangles: impl Into<Vec<[Vec3; 3]>>);
    fn remove_piece(&mut self, key: u64);
    fn set_zones(&mut self, zones: &[Zone]);
    fn set_links(&mut self, links: &[Link]);
    fn set_costs(&mut self, costs: Filter);
    fn bake(&mut self, progress: &Progress) -> Result<NavWorld, BakeError>;
});

implements!(Diagnosis: Clone + Copy + Debug + Display + PartialEq + Send + Sync);
variants!(Diagnosis { Units(f32), Up(UpAxis), FlippedFaces, AgentTooLarge(AgentSize), HugeGround([Vec3; 2]) });
methods!(Diagnosis {
    fn apply(&self, options: &mut LoadOptions, settings: &mut BakeSettings);
    fn remedy(&self) -> String;
});

implements!(Meaning: Clone + Copy + Debug + Eq + PartialEq + Send + Sync);
variants!(Meaning { Solid, Floor, Rejected, Group(u32) });

implements!(Progress: Debug + Default + Send + Sync);
methods!(Progress {
    fn fraction(&self) -> f32;
    fn cancel(&self);
});

implements!(Rejection: Clone + Copy + Debug + Eq + Hash + PartialEq + Send + Sync);
variants!(Rejection { TooSteep, TooLow, TooNarrow });

implements!(SettingError: Clone + Debug + Display + Error + PartialEq + Send + Sync);
fields!(SettingError { name: &'static str });
