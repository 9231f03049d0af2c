//! Makes the components and resources known to inspectors and saved scenes.

use bevy::prelude::*;

use super::*;
use crate::behaviour::Clock;

/// Bevy registers types by itself only with a feature that a game may have left off.
pub(super) fn plugin(app: &mut App) {
    app.register_type::<(NavGeometry, NavIgnore, NavShape, NavLink, NavDoor, NavArea, NavReadyMade, NavBaked)>()
        .register_type::<(NavAgent, Goal, NavBehaviour, Drive, Avoided, SteerOnly)>()
        .register_type::<(OnLink, DesiredVelocity, AgentProgress)>()
        .register_type::<(AreaCosts, PathBudget, CrowdSeed, BakeSettings, Clock)>()
        .register_type_data::<BakeSettings, ReflectResource>()
        .register_type_data::<Clock, ReflectResource>();
}
