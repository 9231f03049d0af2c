//! Reads a table with a start and a goal in each row, as people type it and as spreadsheets save it.
//!
//! Whatever could be read in two ways is refused, with its line.

use csv::StringRecord;
use glam::Vec3;

use super::Line;
use crate::common::files::Fault;
use crate::formats::text;

const COLUMNS: [&str; 6] = ["sx", "sy", "sz", "gx", "gy", "gz"];

/// The usual names of a first column that only labels its row. A data frame leaves its index unnamed.
const LABELS: [&str; 9] = ["", "id", "name", "index", "number", "no", "label", "agent", "query"];

/// What can separate numbers, other than a comma.
const GAPS: [char; 4] = [' ', '\t', ';', '|'];

/// A line with this many numbers is a row of points, even if its first word is mistyped.
const MIN_NUMBERS_IN_ROW: usize = 3;

pub(super) fn read(lines: &[Line]) -> Result<Vec<[Vec3; 2]>, Fault> {
    let (headings, rows) = lines.split_at(lines.iter().take_while(|(_, line)| is_heading(line)).count());
    let headings: Vec<Row> = headings.iter().map(|&line| Row::heading(line)).collect();
    let rows: Vec<Row> = rows.iter().map(|&line| Row::below(headings.last(), line)).collect();
    let columns = coordinate_columns(&headings, &rows)?;
    check_decimal_commas(&rows, &columns)?;
    rows.iter().map(|row| row.pair(&columns).map_err(|fault| fault.on_line(row.line))).collect()
}

/// Whether a line is a title or a header row.
pub(super) fn is_heading(line: &str) -> bool {
    let mut words = line.split([' ', '\t', ';', ',', '(', ')', '[', ']', '|']).filter(|word| !word.is_empty());
    !words.next().is_some_and(is_number) && words.filter(|word| is_number(word)).count() < MIN_NUMBERS_IN_ROW
}

fn is_number(word: &str) -> bool {
    word.trim_matches('"').replace(',', ".").parse::<f32>().is_ok()
}

struct Row {
    line: usize,
    delimiter: u8,
    cells: StringRecord,
}

impl Row {
    fn heading(line @ (_, text): Line) -> Self {
        // People also use tabs to align columns. Only single tabs are a spreadsheet's.
        Self::detect(line, if text.contains("\t\t") { b",;|" } else { b",;|\t" })
    }

    /// Splits a row as its header was split, if that gives the same number of cells.
    fn below(header: Option<&Self>, line @ (_, text): Line) -> Self {
        let like_header = header.filter(|header| header.delimiter != b' ').and_then(|header| {
            let cells = split(text, header.delimiter);
            (cells.len() == header.cells.len()).then_some(Self { line: line.0, delimiter: header.delimiter, cells })
        });
        like_header.filter(|row| row.cells.len() >= COLUMNS.len()).unwrap_or_else(|| Self::detect(line, b",;|"))
    }

    /// Splits a line at the first of `delimiters` that gives enough cells, or else at every gap between words.
    fn detect((line, text): Line, delimiters: &[u8]) -> Self {
        for &delimiter in delimiters.iter().filter(|delimiter| text.as_bytes().contains(delimiter)) {
            let cells = split(text, delimiter);
            let is_only_delimiter = delimiter == b',' && !text.contains(GAPS);
            // Splitting at decimal commas, or within a note, leaves several numbers in one of the first cells.
            let is_clean = delimiter == b';' || !cells.iter().take(COLUMNS.len() - 1).any(has_several_numbers);
            if is_only_delimiter || (cells.len() >= COLUMNS.len() && is_clean) {
                return Self { line, delimiter, cells };
            }
        }
        let words = split(&text.replace(['\t', ';'], " "), b' ');
        let words = words.iter().map(|word| word.trim_end_matches(',')).filter(|word| !word.is_empty());
        Self { line, delimiter: b' ', cells: words.collect() }
    }

    /// The cells without padding or a trailing comma. Quotes that follow a space are not CSV's, so the parser leaves those on.
    fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.trim().trim_end_matches(',').trim_matches('"').trim())
    }

    /// The cells in these columns, as far as the row has them.
    fn select(&self, columns: &[usize]) -> impl Iterator<Item = &str> {
        columns.iter().filter_map(|&column| self.cells().nth(column))
    }

    fn pair(&self, columns: &[usize]) -> Result<[Vec3; 2], Fault> {
        let number = |cell: &str| {
            let with_point = cell.contains(',').then(|| cell.replace(',', ".")).filter(|cell| is_number(cell));
            text::coordinate(with_point.as_deref().unwrap_or(cell))
        };
        let numbers: Vec<f32> = self.select(columns).map(number).collect::<Result<_, _>>()?;
        match numbers[..] {
            [sx, sy, sz, gx, gy, gz] => Ok([Vec3::new(sx, sy, sz), Vec3::new(gx, gy, gz)]),
            _ => Err(Fault::new(format!("a start and a goal need 6 numbers, but this line has {}", numbers.len()))),
        }
    }
}

/// Each line is parsed by itself, so that a stray quote in a note cannot swallow the rows below it.
fn split(line: &str, delimiter: u8) -> StringRecord {
    // Setting up a parser takes far longer than splitting a line, and only quotes need one.
    if !line.contains('"') {
        return line.split(char::from(delimiter)).collect();
    }
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).delimiter(delimiter).buffer_capacity(line.len() + 1);
    builder.from_reader(line.as_bytes()).records().flatten().next().unwrap_or_default()
}

fn has_several_numbers(cell: &str) -> bool {
    cell.split(GAPS).filter(|word| is_number(word)).count() > 1
}

/// The columns that a header names as in [`COLUMNS`], or else the first six that are not empty throughout.
fn coordinate_columns(headings: &[Row], rows: &[Row]) -> Result<Vec<usize>, Fault> {
    let is_header = |heading: &&Row| heading.cells().filter(|cell| !cell.is_empty()).count() >= COLUMNS.len();
    let is_split_alike = |heading: &&Row| rows.first().is_some_and(|row| row.delimiter == heading.delimiter);
    let mut is_filled = Vec::new();
    for row in headings.iter().filter(is_header).filter(is_split_alike).chain(rows) {
        is_filled.resize(is_filled.len().max(row.cells.len()), false);
        is_filled.iter_mut().zip(row.cells()).for_each(|(is_filled, cell)| *is_filled |= !cell.is_empty());
    }
    let mut columns: Vec<usize> =
        (0..is_filled.len()).filter(|&column| is_filled[column]).take(COLUMNS.len()).collect();
    let first = columns.first().copied().unwrap_or(0);

    for heading in headings {
        let names: Vec<String> = heading.cells().map(str::to_lowercase).collect();
        let named: Vec<usize> =
            COLUMNS.iter().filter_map(|column| names.iter().position(|name| name == column)).collect();
        if named.len() == COLUMNS.len() {
            columns = named;
        } else if is_header(&heading) && names.len() > first + COLUMNS.len() && LABELS.contains(&names[first].as_str())
        {
            let (label, names) = (&names[first], COLUMNS.join(" "));
            let cause =
                format!("the first column, {label:?}, is not a coordinate; remove it, or name the six others {names}");
            return Err(Fault::new(cause).on_line(heading.line));
        }
    }
    Ok(columns)
}

/// Refuses a table in which the commas within numbers might be thousands separators.
fn check_decimal_commas(rows: &[Row], columns: &[usize]) -> Result<(), Fault> {
    let numbers = || rows.iter().flat_map(|row| row.select(columns).map(move |cell| (row, cell)));
    let with_commas = || numbers().filter(|(_, cell)| cell.contains(',') && is_number(cell));
    let Some((row, example)) = with_commas().next() else { return Ok(()) };
    let problem = if numbers().any(|(_, cell)| cell.contains('.')) {
        "but other numbers have a decimal point"
    // Spreadsheets write semicolons exactly where the comma is the decimal sign.
    } else if row.delimiter != b';' && with_commas().all(|(_, cell)| looks_like_thousands(cell)) {
        "which might separate thousands"
    } else {
        return Ok(());
    };
    let example = text::shortened(example);
    let cause = format!("{example:?} has a comma, {problem}; use decimal points and no thousands separators");
    Err(Fault::new(cause).on_line(row.line))
}

fn looks_like_thousands(number: &str) -> bool {
    let parts = number.trim_start_matches(['-', '+']).split_once(',');
    parts.is_some_and(|(before, after)| (1..=3).contains(&before.len()) && !before.starts_with('0') && after.len() == 3)
}
