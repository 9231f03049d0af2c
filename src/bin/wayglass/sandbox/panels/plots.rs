//! A study's two plots.

use bevy::prelude::*;
use bevy_egui::egui;
use egui_plot::{BoxElem, BoxPlot, BoxSpread, GridMark, Line, Plot, Points};
use wayglass::Algorithm;
use wayglass::study::Report;

use super::theme;
use crate::sandbox::lab::colour;

/// Without it, the darker algorithms' marks would be lost on a plot.
const OUTLINE: egui::Color32 = egui::Color32::from_gray(190);

/// Times differ by factors of a thousand, so they are plotted as powers of ten.
fn log_time(microseconds: f64) -> f64 {
    microseconds.max(0.01).log10()
}

fn time_label(power: f64) -> String {
    match 10f64.powf(power) {
        time if time >= 999.5 => format!("{:.0} ms", time / 1e3),
        time => format!("{time:.0$} µs", usize::from(time < 0.95)),
    }
}

fn plot<'a>(ui: &mut egui::Ui, title: &'static str, height: f32) -> Plot<'a> {
    ui.strong(title);
    let fixed =
        Plot::new(title).height(height).allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
    let marks = |input: egui_plot::GridInput| {
        let (least, most) = (input.bounds.0.max(-2.0), input.bounds.1.min(9.0));
        // A narrow range has room, and need, for marks between the powers of ten.
        let parts: &[f64] = match most - least {
            ..1.5 => &[1.0, 2.0, 5.0],
            ..2.5 => &[1.0, 3.0],
            _ => &[1.0],
        };
        let values = (-2..=9).flat_map(|power| parts.iter().map(move |part| f64::from(power) + part.log10()));
        values.filter(|value| (least..=most).contains(value)).map(|value| GridMark { value, step_size: 1.0 }).collect()
    };
    fixed.x_grid_spacer(marks).x_axis_formatter(|mark, _| time_label(mark.value)).show_x(false).show_y(false)
}

pub(super) fn time_against_excess(ui: &mut egui::Ui, report: &Report, height: f32) {
    let points: Vec<_> = report
        .algorithms
        .iter()
        .filter_map(|row| Some((row.algorithm, [log_time(row.mean_us?), row.mean_excess? * 100.0])))
        .collect();
    let plot = plot(ui, "Mean time against excess length (lower left is best)", height)
        .include_y(0.5)
        .y_axis_min_width(44.0)
        .set_margin_fraction(egui::vec2(0.2, 0.1));
    let shown = plot.y_axis_formatter(|mark, _| format!("{}%", mark.value as f32)).show(ui, |plot| {
        for &(algorithm, point) in &points {
            for (radius, fill) in [(7.0, OUTLINE), (6.0, theme::colour(colour(algorithm)))] {
                plot.points(Points::new(algorithm.name(), vec![point]).radius(radius).color(fill));
            }
        }
    });
    let dots: Vec<_> = points
        .iter()
        .map(|&(algorithm, point)| (algorithm, shown.transform.position_from_point(&point.into())))
        .collect();
    name_dots(ui, *shown.transform.frame(), &dots);
}

/// Each name goes as near to its dot as it can without covering a dot or another name.
fn name_dots(ui: &egui::Ui, frame: egui::Rect, dots: &[(Algorithm, egui::Pos2)]) {
    let mut taken: Vec<_> =
        dots.iter().map(|&(_, at)| egui::Rect::from_center_size(at, egui::Vec2::splat(13.0))).collect();
    let mut names = Vec::new();
    for &(algorithm, at) in dots {
        let font = egui::FontId::proportional(11.5);
        let text = ui.painter().layout_no_wrap(algorithm.to_string(), font, ui.visuals().text_color());
        let aside = text.size().x / 2.0 + 10.0;
        let rows = (0..12_i8).flat_map(|row| [-row, row]).map(|row| 15.0 * f32::from(row));
        let mut places = rows
            .flat_map(|down| [0.0, aside, -aside].map(|across| at + egui::vec2(across, down)))
            .map(|middle| egui::Rect::from_center_size(middle, text.size()));
        let is_free =
            |rect: &egui::Rect| frame.contains_rect(*rect) && taken.iter().all(|other| !other.intersects(*rect));
        let Some(rect) = places.find(is_free) else { continue };
        let end = rect.clamp(at);
        ui.painter().line_segment([at + (end - at).normalized() * 7.0, end], (1.0, OUTLINE));
        taken.push(rect.expand2(egui::vec2(3.0, 0.0)));
        names.push((rect, text));
    }
    // Drawn last and on a backing, so that no line runs through a name.
    for (rect, text) in names {
        ui.painter().rect_filled(rect, 2, ui.visuals().extreme_bg_color);
        ui.painter().galley(rect.min, text, egui::Color32::WHITE);
    }
}

pub(super) fn spread_of_times(ui: &mut egui::Ui, report: &Report, height: f32) {
    let rows = &report.algorithms;
    let plot =
        plot(ui, "Spread of times: least, quartiles and most", height).y_axis_min_width(84.0).show_grid([true, false]);
    let plot = plot
        .y_grid_spacer(|_| (0..rows.len()).map(|place| GridMark { value: -(place as f64), step_size: 4.0 }).collect());
    plot.y_axis_formatter(|mark, _| {
        rows.get(-mark.value as usize).map(|row| row.algorithm.to_string()).unwrap_or_default()
    })
    .show(ui, |plot| {
        for (place, row) in rows.iter().enumerate().filter(|(_, row)| !row.sorted_us.is_empty()) {
            let [least, lower, median, upper, most] =
                [0, 1, 2, 3, 4].map(|quarter| log_time(row.sorted_us[(row.sorted_us.len() - 1) * quarter / 4]));
            let spread =
                BoxElem::new(-(place as f64), BoxSpread::new(least, lower, median, upper, most)).box_width(0.55);
            let spread = spread.fill(theme::colour(colour(row.algorithm))).stroke((1.0, OUTLINE));
            plot.box_plot(BoxPlot::new(row.algorithm.name(), vec![spread]).horizontal().color(OUTLINE));
            // The box's own line for the median is as pale as its outline.
            if colour(row.algorithm).luminance() > 0.3 {
                let ends = [-0.27, 0.27].map(|offset| [median, offset - place as f64]);
                plot.line(Line::new("median", ends.to_vec()).stroke((1.5, egui::Color32::BLACK)));
            }
        }
    });
}
