//! A study's two plots. Times differ by factors of a thousand, so both have a logarithmic axis of time.

use egui_plot::{BoxElem, BoxPlot, BoxSpread, GridInput, GridMark, Line, Plot, Points};
use wayglass::study::Report;

use crate::sandbox::compare::algorithm_colour;
use crate::sandbox::prelude::*;

/// Without an outline, the darker algorithms' marks would be lost on the plot's background.
const OUTLINE: egui::Color32 = egui::Color32::from_gray(190);

/// The radius of a dot with its outline, in logical pixels.
const DOT_RADIUS: f32 = 7.0;

fn log_time(microseconds: f64) -> f64 {
    microseconds.max(0.01).log10()
}

fn time_label(power: f64) -> String {
    match 10f64.powf(power) {
        time if time >= 999.5 => format!("{:.0} ms", time / 1e3),
        time => format!("{time:.0$} µs", usize::from(time < 0.95)),
    }
}

fn time_marks(input: GridInput) -> Vec<GridMark> {
    let (min, max) = (input.bounds.0.max(-2.0), input.bounds.1.min(9.0));
    // A narrow range needs marks between the powers of ten.
    let multiples: &[f64] = match max - min {
        ..1.5 => &[1.0, 2.0, 5.0],
        ..2.5 => &[1.0, 3.0],
        _ => &[1.0],
    };
    let values = (-2..=9).flat_map(|power| multiples.iter().map(move |multiple| f64::from(power) + multiple.log10()));
    values.filter(|value| (min..=max).contains(value)).map(|value| GridMark { value, step_size: 1.0 }).collect()
}

/// A plot with time along its X axis, which the user cannot pan or zoom.
fn time_plot<'a>(ui: &mut Ui, title: &'static str, height: f32) -> Plot<'a> {
    ui.strong(title);
    let plot =
        Plot::new(title).height(height).allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
    plot.x_grid_spacer(time_marks).x_axis_formatter(|mark, _| time_label(mark.value)).show_x(false).show_y(false)
}

pub fn time_against_excess(ui: &mut Ui, report: &Report, height: f32) {
    let rows = report.algorithms.iter();
    let points: Vec<_> =
        rows.filter_map(|row| Some((row.algorithm, [log_time(row.mean_us?), row.mean_excess? * 100.0]))).collect();
    let plot = time_plot(ui, "Mean time against excess length (lower left is best)", height)
        .include_y(0.5)
        .y_axis_min_width(44.0)
        .y_axis_formatter(|mark, _| format!("{}%", mark.value as f32))
        .set_margin_fraction(egui::vec2(0.2, 0.1));
    let shown = plot.show(ui, |plot| {
        for &(algorithm, point) in &points {
            let dot = |radius| Points::new(algorithm.name(), vec![point]).radius(radius);
            plot.points(dot(DOT_RADIUS).color(OUTLINE));
            plot.points(dot(DOT_RADIUS - 1.0).color(theme::to_egui(algorithm_colour(algorithm))));
        }
    });
    let on_screen = |(algorithm, point): (_, [f64; 2])| (algorithm, shown.transform.position_from_point(&point.into()));
    label_dots(ui, *shown.transform.frame(), &points.into_iter().map(on_screen).collect::<Vec<_>>());
}

/// Each label goes as near to its dot as it can without covering a dot or another label.
fn label_dots(ui: &Ui, frame: egui::Rect, dots: &[(Algorithm, egui::Pos2)]) {
    let mut occupied: Vec<_> =
        dots.iter().map(|&(_, dot)| egui::Rect::from_center_size(dot, egui::Vec2::splat(13.0))).collect();
    let mut labels = Vec::new();
    for &(algorithm, dot) in dots {
        let font = egui::FontId::proportional(11.5);
        let text = ui.painter().layout_no_wrap(algorithm.to_string(), font, ui.visuals().text_color());
        let beside = text.size().x / 2.0 + 10.0;
        let rows = (0..12_i8).flat_map(|row| [-row, row]).map(|row| 15.0 * f32::from(row));
        let mut candidates = rows
            .flat_map(|down| [0.0, beside, -beside].map(|across| dot + egui::vec2(across, down)))
            .map(|middle| egui::Rect::from_center_size(middle, text.size()));
        let is_free =
            |rect: &egui::Rect| frame.contains_rect(*rect) && occupied.iter().all(|other| !other.intersects(*rect));
        let Some(rect) = candidates.find(is_free) else { continue };
        let end = rect.clamp(dot);
        ui.painter().line_segment([dot + (end - dot).normalized() * DOT_RADIUS, end], (1.0, OUTLINE));
        occupied.push(rect.expand2(egui::vec2(3.0, 0.0)));
        labels.push((rect, text));
    }
    // Labels are drawn last and on a background, so that no line runs through them.
    for (rect, text) in labels {
        ui.painter().rect_filled(rect, 2, ui.visuals().extreme_bg_color);
        ui.painter().galley(rect.min, text, egui::Color32::WHITE);
    }
}

pub fn spread_of_times(ui: &mut Ui, report: &Report, height: f32) {
    let rows = &report.algorithms;
    let row_at = |y: f64| rows.get(-y as usize).map(|row| row.algorithm.to_string()).unwrap_or_default();
    let plot = time_plot(ui, "Spread of times: least, quartiles and most, with a dot at the mean", height)
        .y_axis_min_width(84.0)
        .show_grid([true, false])
        .y_grid_spacer(|_| (0..rows.len()).map(|index| GridMark { value: -(index as f64), step_size: 4.0 }).collect())
        .y_axis_formatter(|mark, _| row_at(mark.value));
    plot.show(ui, |plot| {
        for (index, row) in rows.iter().enumerate().filter(|(_, row)| !row.sorted_us.is_empty()) {
            let (y, colour) = (-(index as f64), algorithm_colour(row.algorithm));
            let [min, lower, median, upper, max] =
                [0, 1, 2, 3, 4].map(|quarter| log_time(row.sorted_us[(row.sorted_us.len() - 1) * quarter / 4]));
            let spread = BoxElem::new(y, BoxSpread::new(min, lower, median, upper, max)).box_width(0.55);
            let spread = spread.fill(theme::to_egui(colour)).stroke((1.0, OUTLINE));
            plot.box_plot(BoxPlot::new(row.algorithm.name(), vec![spread]).horizontal().color(OUTLINE));
            let mean = Vec::from_iter(row.mean_us.map(|mean| [log_time(mean), y]));
            plot.points(Points::new("mean", mean).radius(3.0).color(theme::ACCENT));
            // The box's own median line has the outline's colour, which is lost on a pale box.
            if colour.luminance() > 0.3 {
                let ends = vec![[median, y - 0.27], [median, y + 0.27]];
                plot.line(Line::new("median", ends).stroke((1.5, egui::Color32::BLACK)));
            }
        }
    });
}
