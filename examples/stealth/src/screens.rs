//! The menu, the loading screen, the pause and the endings.

use avian3d::prelude::*;
use bevy::prelude::*;
use wayglass::prelude::*;

/// Which level exists. Setting the same one again restarts it.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Stage {
    #[default]
    Menu,
    Level(usize),
}

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Phase {
    #[default]
    Menu,
    Loading,
    Playing,
    Paused,
    Caught,
    Won,
}

#[derive(Component)]
struct Banner;

pub fn plugin(app: &mut App) {
    let loaded = |mut phase: ResMut<NextState<Phase>>| phase.set(Phase::Playing);
    app.init_state::<Stage>()
        .init_state::<Phase>()
        .insert_resource(ClearColor(Color::srgb(0.04, 0.06, 0.11)))
        .add_systems(Startup, spawn_texts)
        .add_systems(Update, (press_keys, show_banner.run_if(state_changed::<Phase>)))
        .add_systems(Update, loaded.run_if(in_state(Phase::Loading)).run_if(nav_is_ready))
        .add_systems(OnEnter(Phase::Menu), pause::<true>)
        .add_systems(OnExit(Phase::Playing), pause::<true>)
        .add_systems(OnEnter(Phase::Playing), pause::<false>);
}

pub fn start_level(level: usize, commands: &mut Commands) {
    commands.set_state(Stage::Level(level));
    commands.set_state(Phase::Loading);
}

fn pause<const IS_PAUSED: bool>(mut crowd: ResMut<CrowdPaused>, mut physics: ResMut<Time<Physics>>) {
    crowd.0 = IS_PAUSED;
    if IS_PAUSED { physics.pause() } else { physics.unpause() }
}

fn press_keys(
    keys: Res<ButtonInput<KeyCode>>,
    (stage, phase): (Res<State<Stage>>, Res<State<Phase>>),
    mut overlays: ResMut<NavOverlays>,
    mut commands: Commands,
) {
    for key in keys.get_just_pressed() {
        match (key, *phase.get(), *stage.get()) {
            (KeyCode::Enter, Phase::Menu | Phase::Won, _) => start_level(0, &mut commands),
            (KeyCode::Enter, Phase::Caught, Stage::Level(level)) => start_level(level, &mut commands),
            (KeyCode::Escape, Phase::Playing, _) => commands.set_state(Phase::Paused),
            (KeyCode::Escape, Phase::Paused, _) => commands.set_state(Phase::Playing),
            (KeyCode::KeyM, Phase::Paused | Phase::Caught | Phase::Won, _) => {
                commands.set_state(Stage::Menu);
                commands.set_state(Phase::Menu);
            }
            (KeyCode::KeyN, ..) => {
                let is_shown = overlays.shows(Overlay::Mesh);
                [Overlay::Mesh, Overlay::Links, Overlay::Paths]
                    .into_iter()
                    .for_each(|own| overlays.set(own, !is_shown));
            }
            _ => {}
        }
    }
}

fn spawn_texts(mut commands: Commands) {
    let help = "WASD move   Space jump   Esc pause   F5 save   F9 load   N navmesh";
    let corner = Node { position_type: PositionType::Absolute, left: px(12), bottom: px(8), ..default() };
    commands.spawn((Text::new(help), TextFont::from_font_size(15.0), corner));
    commands.spawn((
        Banner,
        Node { margin: UiRect::all(auto()), padding: UiRect::all(px(28)), ..default() },
        BackgroundColor(Color::BLACK.with_alpha(0.8)),
        children![(Text::default(), TextFont::from_font_size(24.0), TextLayout::justify(Justify::Center))],
    ));
}

fn show_banner(
    (stage, phase): (Res<State<Stage>>, Res<State<Phase>>),
    mut banner: Single<(&Children, &mut Visibility), With<Banner>>,
    mut texts: Query<&mut Text>,
) -> Result {
    info!("{:?}: {:?}", stage.get(), phase.get());
    let text = match phase.get() {
        Phase::Menu => "NIGHT WATCH\n\nReach the green exit. Bushes hide you.\n\nEnter: play    F9: load",
        Phase::Loading => "Loading",
        Phase::Playing => "",
        Phase::Paused => "Paused\n\nEsc: go on    M: menu",
        Phase::Caught => "Caught!\n\nEnter: try again    F9: load    M: menu",
        Phase::Won => "You got away.\n\nEnter: play again    M: menu",
    };
    texts.get_mut(banner.0[0])?.0 = text.into();
    *banner.1 = if text.is_empty() { Visibility::Hidden } else { Visibility::Inherited };
    Ok(())
}
