//! Where something is written.

use super::value::Str;

/// A line of a source file.
#[derive(Debug, Clone, PartialEq, Eq, derive_more::Display)]
#[display("{file}:{line}")]
pub struct Origin {
    /// The path within the world.
    pub file: Str,
    /// From 1.
    pub line: u32,
}

impl Origin {
    /// The file name for what a module of this name declares. A world has the last word over that, and its tools
    /// leave it out of their counts and warnings.
    pub fn module_file(name: &str) -> Str {
        ecow::eco_format!("[{name} module]")
    }

    /// Whether its file is a [`module_file`](Self::module_file).
    pub fn is_module(&self) -> bool {
        self.file.ends_with(" module]")
    }

    /// The name of the module that it is in.
    pub(crate) fn module(&self) -> Option<&str> {
        self.file.strip_prefix('[')?.strip_suffix(" module]")
    }

    /// The line of Rust that called.
    #[track_caller]
    pub(crate) fn caller() -> Self {
        let caller = std::panic::Location::caller();
        Self { file: caller.file().into(), line: caller.line() }
    }
}
