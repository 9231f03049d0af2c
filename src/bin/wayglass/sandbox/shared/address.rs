//! The part of a page's address after the `#`, such as `scene=village&tab=compare`. A browser never sends it anywhere.
//!
//! Each key but `scene` is one of the window's flags, and is checked as that flag is.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const KEYS: [&str; 10] =
    ["scene", "algorithm", "show", "tab", "camera", "cut", "start", "goal", "compared", "replayed"];

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b',').remove(b'.').remove(b'-').remove(b'_');

/// A message quotes at most this many characters of a bad address.
const MAX_QUOTED: usize = 60;

pub fn fragment(pairs: &[(&str, String)]) -> String {
    let parts = pairs.iter().map(|(key, value)| format!("{key}={}", utf8_percent_encode(value, ESCAPED)));
    parts.collect::<Vec<_>>().join("&")
}

/// Parses the fragment of an address as a command line. The error says which part is wrong.
pub fn parse<Arguments: clap::Parser>(address: &str) -> Result<Arguments, String> {
    let (mut flags, mut scene) = (vec!["wayglass".to_owned()], Vec::new());
    let parse =
        |flags: &[String], scene: &[String]| Arguments::try_parse_from([flags, &["--".into()], scene].concat()).ok();
    let mut arguments = parse(&flags, &scene);
    for part in address.split_once('#').unwrap_or_default().1.split('&').filter(|part| !part.is_empty()) {
        let part = percent_decode_str(part).decode_utf8_lossy();
        let pair = part.split_once('=').filter(|(key, _)| KEYS.contains(key));
        match pair {
            Some(("scene", name)) => scene.push(name.to_owned()),
            _ => flags.push(format!("--{part}")),
        }
        arguments = pair.and_then(|_| parse(&flags, &scene));
        if arguments.is_none() {
            return Err(format!("{:?} makes no sense in it", part.chars().take(MAX_QUOTED).collect::<String>()));
        }
    }
    arguments.ok_or_else(|| "it cannot be read".to_owned())
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use bevy::math::Vec3;

    use super::*;
    use crate::arguments::Arguments;
    use crate::sandbox::shared::Tab;

    #[test]
    fn any_name_survives_an_address_and_stays_a_name() {
        for name in ["village", "--help", "bake", "a&tab=edit#b=%20 é<img>.obj"] {
            let pairs = [("scene", name.to_owned()), ("tab", "why".into()), ("start", "-1,0,2.5".into())];
            let arguments: Arguments = parse(&format!("https://example.org/?a=b#{}", fragment(&pairs))).unwrap();
            let launch = arguments.sandbox;
            assert_eq!((&*launch.level, launch.tab), (Path::new(name), Some(Tab::Why)));
            assert_eq!((launch.view.start, arguments.command.is_none()), (Some(Vec3::new(-1.0, 0.0, 2.5)), true));
        }
    }

    #[test]
    fn a_bad_address_is_refused_with_the_part_that_is_wrong() {
        for part in
            ["tab=nowhere", "screenshot=a.png", "camera=1,2,3", "camera=0,0,0,0,0,NaN", "help", "scene=", "cut=1e99"]
        {
            let error = parse::<Arguments>(&format!("#algorithm=grid-jps&{part}")).err().expect(part);
            assert!(error.contains(part), "{error}");
        }
        assert!(
            parse::<Arguments>("#tab=edit&tab=bake").is_err() && parse::<Arguments>("https://example.org/").is_ok()
        );
    }
}
