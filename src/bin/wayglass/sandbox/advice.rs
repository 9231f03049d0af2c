//! Finds out why little or nothing is walkable, and mends that when the user asks.

use bevy::prelude::*;
use wayglass::plugin::{BakeState, Baked};
use wayglass::{BakeSettings, Diagnosis, Pathfinder};

use super::camera::Frame;
use super::editor::{Departure, Leaving};
use super::job::Job;
use super::opening::{OpenLevel, Reloaded};
use super::{Phase, Stage};

pub fn plugin(app: &mut App) {
    let has_changed =
        resource_changed::<Stage>.or_eager(resource_changed::<BakeSettings>).or_eager(on_message::<Reloaded>);
    app.init_resource::<Advice>().add_message::<Mend>().add_systems(
        Update,
        (
            mend.run_if(on_message::<Mend>).in_set(Phase::Act),
            // In this order, a frame passes after a change, in which the plugin starts its bake.
            (diagnose, forget.run_if(has_changed)).chain().in_set(Phase::Show),
        ),
    );
}

#[derive(Resource, Default)]
pub struct Advice {
    pub diagnoses: Vec<Diagnosis>,
    pub is_dismissed: bool,
    has_begun: bool,
    job: Job<Vec<Diagnosis>>,
}

impl Advice {
    pub fn is_ready(&self) -> bool {
        self.has_begun && !self.job.is_running()
    }
}

/// Applies the remedy of every diagnosis.
#[derive(Message)]
pub struct Mend;

fn forget(mut advice: ResMut<Advice>) {
    *advice = default();
}

fn diagnose(
    mut advice: ResMut<Advice>,
    mut bakes: MessageReader<Baked>,
    (stage, settings, state, pathfinder): (Res<Stage>, Res<BakeSettings>, Res<BakeState>, Res<Pathfinder>),
) {
    if let Some(diagnoses) = advice.job.take() {
        advice.diagnoses = diagnoses;
    }
    // An edit may have mended it. A sound level is not looked at again, or a cart would keep a thread busy.
    let may_be_mended =
        bakes.read().count() > 0 && !advice.diagnoses.is_empty() && !advice.is_dismissed && advice.is_ready();
    let is_baked = *state == BakeState::Ready;
    if (!advice.has_begun || may_be_mended) && (is_baked || matches!(*state, BakeState::Failed(_))) {
        let (mut level, pathfinder) = (stage.level.clone(), pathfinder.clone());
        level.settings = *settings;
        advice.job = Job::start(move |_| Some(level.diagnose(is_baked.then(|| pathfinder.world()))));
        advice.has_begun = true;
    }
}

fn mend(
    advice: Res<Advice>,
    stage: Res<Stage>,
    mut settings: ResMut<BakeSettings>,
    mut leaving: ResMut<Leaving>,
    mut framing: MessageWriter<Frame>,
) {
    let (mut options, mut mended) = (stage.load_options, *settings);
    advice.diagnoses.iter().for_each(|diagnosis| diagnosis.apply(&mut options, &mut mended));
    if options != stage.load_options {
        leaving.to = Some(Departure::Open(OpenLevel::converted(&stage, options, mended)));
    } else {
        framing.write_batch((mended.bounds != settings.bounds).then_some(Frame::Level));
        *settings = mended;
    }
}
