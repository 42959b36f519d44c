//! `Debug` for public types that are too large to print, or hold a secret.

macro_rules! opaque {
    ($($type:ty),*) => {$(
        impl std::fmt::Debug for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($type)).finish_non_exhaustive()
            }
        }
    )*};
}

#[cfg(feature = "bots")]
use crate::bots::Settings;
use crate::input::CommandInfo;
#[cfg(feature = "sqlite")]
use crate::save::{HostRow, SaveFile};
use crate::transcript::Explorer;
use crate::{Act, Game, RulesBuilder, World};

opaque!(Act<'_>, CommandInfo<'_>, Explorer, Game, RulesBuilder, World);
#[cfg(feature = "bots")]
opaque!(Settings);
#[cfg(feature = "sqlite")]
opaque!(HostRow, SaveFile);
