//! Makes the components and resources known to inspectors and saved scenes.

use bevy::prelude::*;
use bevy::reflect::GetTypeRegistration;

use super::*;
use crate::behaviour::Clock;

/// Bevy registers types by itself only with a feature that a game may have left off.
pub(super) fn plugin(app: &mut App) {
    app.register_type::<(NavGeometry, NavIgnore, NavShape, NavLink, NavDoor, NavArea, NavReadyMade, NavBaked)>()
        .register_type::<(NavAgent, Goal, NavBehaviour, Drive, Avoided, SteerOnly)>()
        .register_type::<(OnLink, DesiredVelocity, AgentProgress)>()
        .register_type::<(AreaCosts, PathBudget, CrowdSeed)>();
    register_resource::<BakeSettings>(app);
    register_resource::<Clock>(app);
}

/// For the library's own types, which say nothing of being resources.
fn register_resource<T: Resource + FromReflect + TypePath + GetTypeRegistration>(app: &mut App) {
    app.register_type::<T>().register_type_data::<T, ReflectComponent>().register_type_data::<T, ReflectResource>();
}
