//! The settings that `AgentSpec` and the plugin's `NavAgent` share, with their defaults and their setters.
//!
//! Both types have these as their own public fields, which games match and reflect by name. So neither can simply hold
//! the other, and a macro declares them instead.

/// Declares a struct with all the shared settings, and one field of its own.
macro_rules! agent_type {
    ($(#[$attribute:meta])* pub struct $name:ident { $(#[$own_attribute:meta])* pub $own:ident: $own_type:ty, }) => {
        $crate::crowd::spec_fields::agent_type! {
            @declare $(#[$attribute])* $name { $(#[$own_attribute])* $own: $own_type }
            /// The top speed, in metres a second in plan view.
            speed: f32 = 2.0, with_speed(metres_per_second: f32) = metres_per_second;
            /// How quickly the velocity can change, in metres a second each second. Only a bump changes it faster.
            acceleration: f32 = 10.0, with_acceleration(acceleration: f32) = acceleration;
            /// How fast the agent turns to face where it is going, in radians a second. It is slow until it does. At 0
            /// it has no front, and is never turned.
            turn_speed: f32 = 8.0, with_turn_speed(radians_per_second: f32) = radians_per_second;
            /// The agent's size, or `None` for the world's own. See [`Pathfinder::for_agent`](crate::Pathfinder::for_agent).
            size: Option<$crate::AgentSize> = None, with_size(size: $crate::AgentSize) = Some(size);
            /// The agent's own costs for areas, the links that it may use, and its keys. It is never pushed into an area
            /// that this forbids.
            filter: $crate::Filter = Default::default(), with_filter(filter: $crate::Filter) = filter;
            /// The agent's algorithm, or `None` for the [`Pathfinder`](crate::Pathfinder)'s.
            algorithm: Option<$crate::Algorithm> = None, with_algorithm(algorithm: $crate::Algorithm) = Some(algorithm);
            /// Whether the agent walks as near as it can to an unreachable goal before it reports the failure.
            partial: bool = false, with_partial(partial: bool) = partial;
            /// Whether the agent has a body. One that has none passes through the others, and they through it.
            is_solid: bool = true, with_solid(is_solid: bool) = is_solid;
            /// Whether the game takes the agent across links. See [`Agent::crossing`](crate::crowd::Agent::crossing).
            hands_over_links: bool = false, handing_over_links() = true;
            /// Where two agents meet, the one with the lower priority does the avoiding. The higher also gets its turn
            /// at a door sooner.
            #[cfg_attr(feature = "bevy", reflect(default))]
            priority: u8 = 0, with_priority(priority: u8) = priority;
            /// Whether the agent stays put while it is at rest. Others then go round it, or take another way.
            #[cfg_attr(feature = "bevy", reflect(default))]
            holds_ground: bool = false, holding_ground() = true;
            /// How far short of its goal the agent stops, in metres along its path.
            #[cfg_attr(feature = "bevy", reflect(default))]
            stop_distance: f32 = 0.0, with_stop_distance(metres: f32) = metres;
        }
    };
    (
        @declare $(#[$attribute:meta])* $name:ident { $(#[$own_attribute:meta])* $own:ident: $own_type:ty }
        $($(#[$about:meta])* $field:ident: $type:ty = $default:expr, $setter:ident($($value:ident: $given:ty)?) = $set:expr;)+
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$about])* pub $field: $type,)+
            $(#[$own_attribute])*
            pub $own: $own_type,
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)+ $own: Default::default() }
            }
        }

        impl $name {
            $(
                #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
                pub fn $setter(mut self $(, $value: $given)?) -> Self {
                    self.$field = $set;
                    self
                }
            )+
        }

        $crate::crowd::spec_fields::agent_type! { @convert $name $($field)+ }
    };
    (@convert AgentSpec $($field:ident)+) => {};
    (@convert $name:ident $($field:ident)+) => {
        impl From<$name> for $crate::crowd::AgentSpec {
            fn from(agent: $name) -> Self {
                Self { $($field: agent.$field,)+ ..Self::default() }
            }
        }

        impl From<$crate::crowd::AgentSpec> for $name {
            fn from(spec: $crate::crowd::AgentSpec) -> Self {
                Self { $($field: spec.$field,)+ ..Self::default() }
            }
        }
    };
}
pub(crate) use agent_type;
