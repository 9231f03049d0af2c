//! A scene's defaults for the program that shows it.

/// A scene's default algorithm and overlays, which the sandbox and the command line start with.
#[derive(Clone, Debug, Default, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Suggestions {
    /// The name of the algorithm that the NPCs use.
    pub algorithm: Option<String>,
    /// Whether to search with four neighbours, not eight.
    pub four_neighbours: bool,
    /// The names of the overlays to show.
    pub overlays: Option<Vec<String>>,
}
