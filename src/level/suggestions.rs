//! A scene's wishes for the program that shows it.

/// How a scene would like to be shown and searched. The program takes these as its defaults.
#[derive(Clone, Debug, Default, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Suggestions {
    /// The name of its NPCs' algorithm.
    pub algorithm: Option<String>,
    /// Whether to search with four neighbours, not eight.
    pub four_neighbours: bool,
    /// The names of the overlays to show.
    pub overlays: Option<Vec<String>>,
}
