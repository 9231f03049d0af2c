//! The side panel's "Export" section: writes the bake to a file, and copies the command that makes the same bake.

use std::path::Path;

use wayglass::ExportFormat;
use wayglass::level::{LoadOptions, UpAxis};
use wayglass::plugin::AreaCosts;

use crate::cli::export;
use crate::sandbox::levels::{BakedLevel, CurrentLevel, EditStatus};
use crate::sandbox::prelude::*;
use crate::sandbox::shared::platform::{self, SystemClipboard};

const FORMATS: [(ExportFormat, &str, &str); 5] = [
    (ExportFormat::Wgnav, "wgnav", "Everything, for a game that uses wayglass"),
    (ExportFormat::Obj, "OBJ", "Triangles that follow the floor"),
    (ExportFormat::Gltf, "glTF", "The same triangles, coloured by area"),
    (ExportFormat::Godot, "Godot", "A NavigationMesh resource for Godot 4"),
    (ExportFormat::Detour, "Detour", "Tiles and links, as RecastDemo saves them"),
];

pub fn export_section(
    InMut(ui): InMut<Ui>,
    mut file: Local<String>,
    BakedLevel { current, pathfinder, state }: BakedLevel,
    (settings, costs, edits): (Res<BakeSettings>, Res<AreaCosts>, Res<EditStatus>),
    mut clipboard: ResMut<SystemClipboard>,
    mut notice: ResMut<Notice>,
) {
    if current.is_changed() {
        // The name gets a suffix, so that an export never takes the name of one of the level's own models.
        *file = format!("{}-nav.wgnav", current.source.with_extension("").display());
    }
    ui.horizontal(|ui| {
        for (format, name, tip) in FORMATS {
            let is_chosen = ExportFormat::of(Path::new(file.trim())) == Ok(format);
            if ui.selectable_label(is_chosen, name).on_hover_text(tip).test_id(name).clicked() {
                *file = Path::new(file.trim()).with_extension(format.extension()).display().to_string();
            }
        }
    });
    ui.add(egui::TextEdit::singleline(&mut *file).desired_width(f32::INFINITY))
        .on_hover_text("The file, from the working folder");
    let path = Path::new(file.trim());
    ui.horizontal(|ui| {
        let button = ui.add_enabled(*state == BakeState::Ready && !current.is_streamed(), egui::Button::new("Export"));
        let button = button.on_disabled_hover_text("The whole world is not in memory. Run the command instead");
        if button.on_hover_text("Write the bake to this file").test_id("write export").clicked() {
            match export(pathfinder.world(), path, &current.source, platform::save) {
                Ok(warning) => notice.info(format!("Exported: {}.", warning.unwrap_or(path.display().to_string()))),
                Err(error) => notice.error(format!("Not exported: {error}.")),
            }
        }
        let button = ui.button("Copy command").on_hover_text("Copy the command that writes the same file");
        if button.test_id("copy command").clicked() {
            let command = command(&current, &settings, costs.0, path);
            match clipboard.copy(&command) {
                Ok(()) => notice.info(format!("Copied: {command}")),
                Err(error) => notice.error(format!("Not copied ({error}): {command}")),
            }
        }
    });
    if edits.has_unsaved_edits || lacks_flag(&current.file_settings, &settings) {
        let advice = "Save the scene on the Edit tab first, or the command will bake something else.";
        ui.colored_label(theme::ACCENT, advice);
    }
}

/// Whether something that the file sets has been switched off. Flags only switch things on.
fn lacks_flag(file: &BakeSettings, now: &BakeSettings) -> bool {
    let switches = |own: &BakeSettings| [own.two_sided, own.cell.is_some(), own.tile.is_some(), own.bounds.is_some()];
    switches(file).into_iter().zip(switches(now)).any(|(was_on, is_on)| was_on && !is_on)
        || !now.keep_from().starts_with(file.keep_from())
}

/// It has a flag for everything that differs from what the level's own file says.
fn command(current: &CurrentLevel, settings: &BakeSettings, costs: Filter, output: &Path) -> String {
    let listed = |points: &[Vec3]| {
        points.iter().flat_map(Vec3::to_array).map(|own| own.to_string()).collect::<Vec<_>>().join(",")
    };
    let flags = |own: &BakeSettings, load: LoadOptions, costs: Filter| {
        let (agent, mut flags) = (own.agent, Vec::new());
        let sizes = [("radius", agent.radius), ("height", agent.height), ("step", agent.step), ("slope", agent.slope)];
        let links = [("drop", own.drop), ("jump", own.jump), ("jump-up", own.jump_up)];
        let others =
            [("cell", own.cell), ("tile", own.tile), ("min-island", Some(own.min_island)), ("scale", Some(load.scale))];
        let numbers =
            sizes.into_iter().chain(links).chain(others.into_iter().filter_map(|(name, own)| Some((name, own?))));
        flags.extend(numbers.map(|(name, number)| format!("--{name} {number}")));
        let switches = [("two-sided", own.two_sided), ("mesh-only", own.mesh_only), ("flip", load.flip)];
        flags.extend(switches.into_iter().filter(|switch| switch.1).map(|(name, _)| format!("--{name}")));
        flags.extend((load.up == UpAxis::Z).then(|| "--up z".to_owned()));
        flags.extend(own.bounds.map(|corners| format!("--bounds {}", listed(&corners))));
        flags.extend(own.keep_from().iter().map(|&point| format!("--keep-from {}", listed(&[point]))));
        flags.extend(current.level.area_types().filter_map(|(area, name)| match costs.cost(area)? {
            f32::INFINITY => Some(format!("--forbid {}", quoted(name))),
            cost => Some(format!("--cost {}={cost}", quoted(name))),
        }));
        flags
    };
    let implied = flags(&current.file_settings, LoadOptions::default(), current.file_costs);
    let needed = flags(settings, current.load_options, costs).into_iter().filter(|flag| !implied.contains(flag));
    let [level, output] = [&current.source, output].map(|path| quoted(&path.to_string_lossy()));
    let needed: String = needed.map(|flag| flag + " ").collect();
    format!("wayglass bake {level} {needed}-o {output}")
}

/// One word for a POSIX shell.
pub fn quoted(text: &str) -> String {
    let is_plain = !text.is_empty() && text.chars().all(|own| own.is_alphanumeric() || "./_-".contains(own));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
