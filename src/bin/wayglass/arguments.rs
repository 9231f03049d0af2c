//! The whole call: a sub-command or the window's own options, and the options that both take.

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, CommandFactory, FromArgMatches};

use crate::cli::{Command, Options};

/// A 3D navigation sandbox. With no sub-command, it opens a level in a window.
#[derive(clap::Parser)]
#[command(version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[cfg(feature = "sandbox")]
    #[command(flatten)]
    pub sandbox: crate::sandbox::Launch,
    #[command(flatten)]
    pub options: Options,
}

impl Arguments {
    /// Like `parse`, but the window's options are refused beside a sub-command, where they would do nothing. clap's own
    /// setting for that would refuse the options for every command too.
    pub fn parse_or_exit() -> Self {
        let mut command = Self::command();
        let matches = command.get_matches_mut();
        let is_given =
            |argument: &&Arg| matches.value_source(argument.get_id().as_str()) == Some(ValueSource::CommandLine);
        let own = command.get_arguments().filter(|argument| {
            !argument.is_global_set() && !matches!(argument.get_action(), ArgAction::Help | ArgAction::Version)
        });
        let stray = own.filter(is_given).map(Arg::to_string).next();
        if let (Some(name), Some(stray)) = (matches.subcommand_name(), stray) {
            let message = format!("'{stray}' is for the window, and cannot come before '{name}'");
            command.error(ErrorKind::ArgumentConflict, message).exit();
        }
        Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
    }
}
