//! The `mud` command.

fn main() -> std::process::ExitCode {
    mud_cli::main()
}
