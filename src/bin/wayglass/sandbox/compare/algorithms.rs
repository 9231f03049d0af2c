//! Which algorithms are compared and studied, and the colour of each.

use crate::sandbox::prelude::*;
use crate::sandbox::shared::search_widgets::caveats;

/// A colour for each of [`Algorithm::ALL`], in its order.
const COLOURS: [[u8; 3]; 12] = [
    [0, 0, 5],
    [235, 50, 50],
    [255, 140, 0],
    [250, 225, 25],
    [105, 5, 0],
    [210, 170, 165],
    [10, 55, 100],
    [25, 210, 255],
    [120, 135, 255],
    [255, 255, 255],
    [0, 35, 245],
    [165, 75, 150],
];

/// In the order of [`Algorithm::ALL`].
#[derive(Resource, Clone, PartialEq)]
pub struct ChosenAlgorithms(pub Vec<Algorithm>);

impl FromWorld for ChosenAlgorithms {
    fn from_world(world: &mut World) -> Self {
        use Algorithm::*;
        if let Some(named) = &world.resource::<Launch>().compared {
            return Self(Algorithm::ALL.iter().copied().filter(|algorithm| named.contains(algorithm)).collect());
        }
        Self(match &world.resource::<Preferences>().compared {
            Some(names) => names.iter().filter_map(|name| name.parse().ok()).collect(),
            None => vec![GridAStar, GridTheta, GridJps, MeshAStar, MeshTheta, MeshPolyanya, MeshJps, MeshLabels],
        })
    }
}

/// An algorithm's colour, in the world and in the panels alike.
pub fn algorithm_colour(algorithm: Algorithm) -> Color {
    srgb(COLOURS[Algorithm::ALL.iter().position(|&other| other == algorithm).unwrap_or(0) % COLOURS.len()])
}

pub fn algorithms_section(
    InMut(ui): InMut<Ui>,
    pathfinder: Res<Pathfinder>,
    mut chosen: ResMut<ChosenAlgorithms>,
    mut preferences: ResMut<Preferences>,
) {
    let mut ticked = Vec::new();
    egui::Grid::new("chosen").min_col_width(8.0).show(ui, |ui| {
        for (index, &algorithm) in Algorithm::ALL.iter().enumerate() {
            let mut is_ticked = chosen.0.contains(&algorithm);
            theme::swatch(ui, algorithm_colour(algorithm));
            ui.checkbox(&mut is_ticked, algorithm.name()).on_hover_text(algorithm.summary()).test_id(algorithm.name());
            ticked.extend(is_ticked.then_some(algorithm));
            if index % 2 == 1 {
                ui.end_row();
            }
        }
        ui.label("");
        if ui.small_button("All").on_hover_text("Choose every algorithm").clicked() {
            ticked = Algorithm::ALL.to_vec();
        }
    });
    caveats(ui, pathfinder.options(), &ticked);
    if chosen.set_if_neq(ChosenAlgorithms(ticked)) {
        preferences.compared = Some(chosen.0.iter().map(ToString::to_string).collect());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sandbox::shared::colour_blindness::assert_distinct;

    #[test]
    fn the_algorithms_colours_can_be_told_apart() {
        assert_distinct(Algorithm::ALL.iter().copied().map(algorithm_colour));
    }
}
