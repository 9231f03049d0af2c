//! The panels' colours and spacing, and the small widgets that are drawn in them.

use bevy::color::{Color, ColorToPacked};
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Color32, Ui};

use super::test_ids::TestId;

pub const ACCENT: Color32 = Color32::from_rgb(255, 209, 102);
pub const ERROR: Color32 = Color32::from_rgb(255, 140, 120);
const BACKGROUND: Color32 = Color32::from_rgb(30, 37, 48);

/// The width of the side panel, in logical pixels.
pub const PANEL_WIDTH: f32 = 300.0;

/// The font of the time of day.
pub const CLOCK_FONT: egui::FontId = egui::FontId::monospace(17.0);

/// Whether a window is as narrow as a phone. Its side panel is then shown only on request.
pub fn is_narrow(window_width: f32) -> bool {
    window_width < 2.0 * PANEL_WIDTH
}

pub fn apply(mut contexts: EguiContexts) {
    let Ok(context) = contexts.ctx_mut() else { return };
    // The camera allows for the panel's width in pixels, so egui's own zoom would put the view off centre.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| {
        style.spacing.item_spacing = egui::vec2(6.0, 3.0);
        // The default scroll bar is hidden until it is pointed at, so nothing would show that a panel scrolls.
        style.spacing.scroll =
            egui::style::ScrollStyle { floating_allocated_width: 0.0, ..egui::style::ScrollStyle::thin() };
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        // Each glyph then has only one image, which `preload_glyphs` can make ahead of time.
        visuals.text_options.subpixel_binning = false;
        (visuals.panel_fill, visuals.window_fill) = (BACKGROUND, BACKGROUND);
        visuals.selection.bg_fill = Color32::from_rgb(58, 110, 165);
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.slider_trailing_fill = true;
        visuals.extreme_bg_color = Color32::from_rgb(20, 25, 33);
        visuals.weak_text_color = Some(Color32::from_rgb(150, 162, 180));
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = Color32::from_rgb(214, 221, 231);
        widgets.noninteractive.bg_stroke.color = Color32::from_rgb(52, 62, 78);
        widgets.inactive.fg_stroke.color = Color32::from_rgb(222, 228, 237);
        for (widget, fill) in [
            (&mut widgets.inactive, Color32::from_rgb(54, 65, 83)),
            (&mut widgets.hovered, Color32::from_rgb(72, 87, 110)),
        ] {
            (widget.bg_fill, widget.weak_bg_fill) = (fill, fill);
        }
    });
}

/// A glyph reaches the GPU a frame after it is first laid out, so without this, text that changes would flicker.
pub fn preload_glyphs(mut contexts: EguiContexts) {
    let Ok(context) = contexts.ctx_mut() else { return };
    let style = context.global_style();
    let other_sizes = [11.5, 12.5, 15.0, 16.0].map(egui::FontId::proportional);
    for font in style.text_styles.values().cloned().chain(other_sizes).chain([CLOCK_FONT]) {
        let glyphs = (' '..='~').chain(" µ°²×…– fi fl ff".chars()).collect();
        context.fonts_mut(|fonts| fonts.layout_no_wrap(glyphs, font, Color32::WHITE));
    }
}

pub fn panel() -> egui::Frame {
    egui::Frame::new().fill(BACKGROUND).inner_margin(egui::Margin::symmetric(12, 8))
}

/// The frame of anything that floats over the world.
pub fn card() -> egui::Frame {
    panel().corner_radius(8)
}

/// A card with a title, for the top left of the view.
pub fn banner(ui: &mut Ui, title: impl Into<egui::RichText>, contents: impl FnOnce(&mut Ui)) {
    card().show(ui, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Wrap);
        ui.label(title.into().size(15.0));
        contents(ui);
    });
}

/// A tooltip that stays beside the pointer while it is over the world.
pub fn beside_pointer(context: &egui::Context, contents: impl FnOnce(&mut Ui)) {
    let (layer, anchor) = (egui::LayerId::background(), egui::PopupAnchor::Pointer);
    egui::Tooltip::always_open(context.clone(), layer, "beside pointer".into(), anchor).gap(16.0).show(|ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        contents(ui);
    });
}

pub fn error_text(text: &str) -> egui::RichText {
    egui::RichText::new(text).color(ERROR)
}

pub fn error(ui: &mut Ui, text: impl Into<egui::RichText>) -> egui::Response {
    ui.colored_label(ERROR, text)
}

/// A row of a grid: a name and a slider, which share a tooltip.
pub fn slider_row(ui: &mut Ui, name: &'static str, slider: egui::Slider, tip: &str) {
    ui.label(name).on_hover_text(tip);
    ui.add(slider).on_hover_text(tip).test_id(name);
    ui.end_row();
}

/// A button that is equally wide with either label, so that its neighbours stay in place.
pub fn play_button(is_playing: bool) -> egui::Button<'static> {
    egui::Button::new(if is_playing { "Pause" } else { "Play" }).min_size(egui::vec2(46.0, 0.0))
}

pub fn to_egui(colour: Color) -> Color32 {
    let [red, green, blue, _] = colour.to_srgba().to_u8_array();
    Color32::from_rgb(red, green, blue)
}

/// A small square of colour, for a legend.
pub fn swatch(ui: &mut Ui, fill: Color) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(egui::Vec2::splat(10.0), egui::Sense::hover());
    ui.painter().rect(rect, 2, to_egui(fill), (1.0, Color32::from_gray(130)), egui::StrokeKind::Outside);
    response
}

/// A row of colours, each followed by its meaning.
pub fn legend<'a>(ui: &mut Ui, entries: impl IntoIterator<Item = (Color, &'a str)>) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for (colour, meaning) in entries {
            swatch(ui, colour);
            if !meaning.is_empty() {
                ui.weak(meaning);
            }
        }
    });
}

/// A row of colours, each with its meaning as a tooltip.
pub fn compact_legend<'a>(ui: &mut Ui, entries: impl IntoIterator<Item = (Color, &'a str)>) {
    ui.horizontal(|ui| {
        for (colour, meaning) in entries {
            swatch(ui, colour).on_hover_text(meaning);
        }
    });
}
