//! Detour's bounding volume tree, by which it finds the polygons near a point.

use glam::U16Vec3;

use super::Writer;

/// A polygon's index, and the corners of its box in the tile's quantised units.
pub(super) type Leaf = (u32, [U16Vec3; 2]);

/// Writes the nodes in depth-first order. There is one fewer than twice as many as leaves.
pub(super) fn write(leaves: &mut [Leaf], file: &mut Writer) {
    let unite = |a: [U16Vec3; 2], b: [U16Vec3; 2]| [a[0].min(b[0]), a[1].max(b[1])];
    let Some([min, max]) = leaves.iter().map(|leaf| leaf.1).reduce(unite) else { return };
    file.shorts([min, max].into_iter().flat_map(|corner| corner.to_array()));
    if let [(polygon, _)] = *leaves {
        return file.words([polygon]);
    }
    // A branch holds minus the number of nodes that a query skips if it misses the box.
    file.words([(2 * leaves.len() as u32 - 1).wrapping_neg()]);
    let axis = (max - min).max_position();
    leaves.sort_by_key(|(_, [low, high])| u32::from(low[axis]) + u32::from(high[axis]));
    let (first, second) = leaves.split_at_mut(leaves.len() / 2);
    write(first, file);
    write(second, file);
}
