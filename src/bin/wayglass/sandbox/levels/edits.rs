//! How other features ask for an edit of the level, and learn of unsaved edits, without depending on the editor.

use bevy::prelude::*;
use wayglass::level::Edit;

/// The editor carries these out.
#[derive(Message, Clone)]
pub enum EditRequest {
    /// Makes an edit, as one step to undo.
    Apply(Edit),
    /// Shows an edit in place of the last preview. A drag sends many previews and then one `Commit`.
    Preview(Edit),
    /// Makes the last preview one step to undo.
    Commit,
    Undo,
    Redo,
}

/// The editor keeps this up to date.
#[derive(Resource, Default)]
pub struct EditStatus {
    pub has_unsaved_edits: bool,
    /// Whether a drag is showing an edit that is not yet committed.
    pub has_preview: bool,
}
