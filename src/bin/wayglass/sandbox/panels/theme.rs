//! The panels' colours and spacing.

use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Color32};

pub const ACCENT: Color32 = Color32::from_rgb(255, 209, 102);
pub const TROUBLE: Color32 = Color32::from_rgb(255, 140, 120);
const BACKGROUND: Color32 = Color32::from_rgb(30, 37, 48);

pub fn apply(mut contexts: EguiContexts) {
    let Ok(context) = contexts.ctx_mut() else { return };
    // The camera allows for the panel's width in pixels, so egui's own zoom would put the view off centre.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.set_theme(egui::Theme::Dark);
    // With this, each glyph has only one image, so all can be laid out ahead of time.
    context.global_style_mut(|style| style.visuals.text_options.subpixel_binning = false);
    context.global_style_mut(|style| {
        style.spacing.item_spacing = egui::vec2(6.0, 3.0);
        // The usual bar is hidden until it is pointed at, so nothing would say that there is more.
        style.spacing.scroll =
            egui::style::ScrollStyle { floating_allocated_width: 0.0, ..egui::style::ScrollStyle::thin() };
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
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

/// The time of day.
pub fn clock_font() -> egui::FontId {
    egui::FontId::monospace(17.0)
}

/// A glyph reaches the GPU a frame after it is first laid out, so text that changes would flicker.
pub fn lay_out_glyphs(mut contexts: EguiContexts) {
    let Ok(context) = contexts.ctx_mut() else { return };
    let fonts: Vec<egui::FontId> = context
        .global_style()
        .text_styles
        .values()
        .cloned()
        .chain([11.5, 12.5, 15.0, 16.0].map(egui::FontId::proportional))
        .chain([clock_font()])
        .collect();
    for font in fonts {
        context.fonts_mut(|all| {
            all.layout_no_wrap((' '..='~').chain(" µ°×…– fi fl ff".chars()).collect(), font, Color32::WHITE)
        });
    }
}

pub fn panel() -> egui::Frame {
    egui::Frame::new().fill(BACKGROUND).inner_margin(egui::Margin::symmetric(12, 8))
}

/// For what floats over the world.
pub fn card() -> egui::Frame {
    panel().corner_radius(8)
}

pub fn colour(colour: bevy::color::Color) -> Color32 {
    let [red, green, blue, _] = bevy::color::ColorToPacked::to_u8_array(colour.to_srgba());
    Color32::from_rgb(red, green, blue)
}

/// A small square of colour, for a legend.
pub fn swatch(ui: &mut egui::Ui, fill: bevy::color::Color) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(egui::Vec2::splat(10.0), egui::Sense::hover());
    ui.painter().rect(rect, 2, colour(fill), (1.0, Color32::from_gray(130)), egui::StrokeKind::Outside);
    response
}

/// A row of colours, each with what it means.
pub fn legend<'a>(ui: &mut egui::Ui, entries: impl IntoIterator<Item = (bevy::color::Color, &'a str)>) {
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

/// A row of colours, each of which says what it means when it is pointed at.
pub fn swatches<'a>(ui: &mut egui::Ui, entries: impl IntoIterator<Item = (bevy::color::Color, &'a str)>) {
    ui.horizontal(|ui| {
        for (colour, meaning) in entries {
            swatch(ui, colour).on_hover_text(meaning);
        }
    });
}
