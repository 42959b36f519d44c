//! Runs a world's files, which declare everything and create nothing.

pub(crate) mod declare;
mod guard;
pub(crate) mod library;
mod maps;
pub(crate) mod scopes;

use std::time::{Duration, Instant};

use foldhash::HashMap;
use full_moon::ast::Ast;
use mlua::{Lua, Table};
use mud_core::internal::Scripting;
use mud_core::{Fault, Origin, Problem, Problems, Rules, RulesBuilder, Str};
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

pub(crate) use declare::{add, report_unquoted};

use crate::bridge::{YIELDING, console, function, lock};
use crate::errors::{self, mistake};
use crate::modules::Module;
use crate::sandbox::Sandbox;
use crate::settings::SETTINGS_FILE;
use crate::source::{area_of, is_lua, is_toml};
use crate::{Source, backend};

/// Loading may take this many commands' worth of steps: by default, enough to declare a million things.
const STEPS_SCALE: u64 = 60;
const MAX_TIME: Duration = Duration::from_secs(60);

pub(crate) struct Loading {
    rules: RulesBuilder,
    declarations: Vec<declare::Declaration>,
    /// The file whose top level is running. What it declares is in its area, even through another's helper.
    file: Str,
    /// Mistakes in declarations, which do not stop their file.
    problems: Vec<Problem>,
    /// Every function that the rules hold.
    pub functions: Table,
    /// Seeded alike each time, so that a world which rolls dice as it loads is the same after a reload.
    pub rng: Pcg64Mcg,
    steps_left: u64,
    started: Instant,
    modules: Vec<&'static Module>,
}

impl Loading {
    /// The line to which a declaration is put down: a module's while one loads, and otherwise the world's.
    fn origin(&self, lua: &Lua) -> Origin {
        let in_module = Origin { file: self.file.clone(), line: 0 }.is_module();
        in_module.then(|| errors::innermost(lua)).flatten().unwrap_or_else(|| errors::caller(lua))
    }

    fn area(&self) -> Option<Str> {
        area_of(&self.file).map(Str::from)
    }
}

scoped_tls_hkt::scoped_thread_local!(static mut LOADING: Loading);

pub(crate) fn is_loading() -> bool {
    LOADING.is_set()
}

pub(crate) fn with<T>(body: impl FnOnce(&mut Loading) -> T) -> mlua::Result<T> {
    let why = "this can only be done while the world loads; to make a thing in play, use `spawn`";
    if is_loading() { Ok(LOADING.with(body)) } else { Err(mistake(why)) }
}

/// The line to which a declaration is put down.
pub(crate) fn origin(lua: &Lua) -> mlua::Result<Origin> {
    with(|loading| loading.origin(lua))
}

pub(crate) fn print(line: &str) -> mlua::Result<()> {
    spend(100).map_err(errors::raise)?;
    add(|rules| rules.log(line))
}

pub(crate) fn spend(steps: u64) -> Result<(), Fault> {
    let charge = |loading: &mut Loading| {
        let before = loading.steps_left;
        loading.steps_left = before.saturating_sub(steps);
        if before / 64 != loading.steps_left / 64 && loading.started.elapsed() > MAX_TIME {
            loading.steps_left = 0;
        }
        loading.steps_left
    };
    if is_loading() && LOADING.with(charge) == 0 {
        return Err(Fault::overrun("the world takes too long to load; is there an endless loop?"));
    }
    Ok(())
}

/// Turns a [`Source`] into rules. It keeps each file compiled, so loading again after an edit is quick.
#[derive(Debug, Default)]
pub struct Loader {
    /// By path: the text's hash, and its bytecode.
    compiled: HashMap<String, (u128, Vec<u8>)>,
    /// The Lua files that last time did not run to their end.
    pub(crate) unfinished: Vec<String>,
    /// Those that the world last used.
    pub(crate) modules: Vec<&'static Module>,
}

impl Loader {
    /// Adds the world to `rules`, which may hold a host's own components and commands, and builds them.
    pub fn load(&mut self, source: &Source, rules: &mut RulesBuilder) -> Result<Rules, Problems> {
        let mut problems = Vec::new();
        self.declare(source, rules, &mut problems, &mut |_, _| ());
        let built = if problems.is_empty() { rules.build() } else { Err(problems.into_iter().collect()) };
        built.map_err(|problems| problems.quoting(|file| source.file(file)))
    }

    /// Declares all that it can: a file that fails does not stop the rest. `parsed` is shown each that is compiled.
    pub(crate) fn declare(
        &mut self,
        source: &Source,
        rules: &mut RulesBuilder,
        problems: &mut Vec<Problem>,
        parsed: &mut dyn FnMut(&str, &Ast),
    ) -> Option<Sandbox> {
        if let Err(wrong) = source.apply_settings(rules) {
            problems.extend(wrong.iter().cloned());
        }
        crate::conventions::add_to(rules.watchdog(lock::watchdog));
        #[cfg(feature = "bots")]
        mud_core::bots::settings(rules).runner.replace(std::sync::Arc::new(backend::Bots::default()));
        self.unfinished.clear();
        self.compiled.retain(|path, _| source.files.contains_key(path));
        // What was built in the game is newer than the rest, so it has the last word.
        let files = source.files.iter().filter(|(path, _)| *path != SETTINGS_FILE);
        let (built, others): (Vec<_>, Vec<_>) = files
            .partition(|(path, _)| path.starts_with("built-") && area_of(path).is_none() && is_toml(path));
        let (code, data): (Vec<_>, Vec<_>) = others.into_iter().partition(|(path, _)| is_lua(path));
        for (path, text) in code {
            if let Err(problem) = self.compile(path, text, parsed) {
                self.compiled.remove(path);
                self.unfinished.push(path.clone());
                problems.push(problem);
            }
        }
        let mut declarations = Vec::new();
        let sandbox = Sandbox::new().and_then(|sandbox| {
            declarations = self.run(&sandbox, rules, problems)?;
            Ok(sandbox)
        });
        // Data is read once the code has said what registries there are, but the code may extend it.
        for (path, text) in data {
            match is_toml(path) {
                true => rules.toml(path, area_of(path), text),
                false => rules.file(path, text),
            };
        }
        declarations.into_iter().for_each(|declaration| declaration.add_to(rules));
        for (path, text) in built {
            rules.toml(path, None, text);
        }
        sandbox.inspect_err(|error| problems.push(Problem::new(format!("Lua failed: {error}"), None))).ok()
    }

    fn compile(&mut self, path: &str, text: &str, parsed: &mut dyn FnMut(&str, &Ast)) -> Result<(), Problem> {
        let hash = xxhash_rust::xxh3::xxh3_128(text.as_bytes());
        if self.compiled.get(path).is_none_or(|(old, _)| *old != hash) {
            let compile =
                |code: &str| backend::compile(path, code).map_err(|error| errors::syntax(&error, path, text));
            let bytecode = stacker::grow(scopes::PARSER_STACK, || {
                let plain = compile(text)?;
                let Some(ast) = scopes::parse(path, text)? else { return Ok(plain) };
                parsed(path, &ast);
                guard::guard(&ast, text).map_or(Ok(plain), |guarded| compile(&guarded))
            })?;
            self.compiled.insert(path.into(), (hash, bytecode));
        }
        Ok(())
    }

    fn run(
        &mut self,
        sandbox: &Sandbox,
        rules: &mut RulesBuilder,
        problems: &mut Vec<Problem>,
    ) -> mlua::Result<Vec<declare::Declaration>> {
        let lua: &Lua = &sandbox.lua;
        for (name, function, origin) in rules.functions() {
            if YIELDING.contains(&name) || lua.globals().raw_get::<mlua::Value>(name)?.is_nil() {
                function::add_global(lua, name, function.clone())?;
            } else {
                let why = format!("scripts already have a `{name}`; give this function another name");
                problems.push(Problem::new(why, Some(origin.clone())));
            }
        }
        let chunks = lua.create_table()?;
        let mut paths: Vec<_> = self.compiled.keys().map(String::as_str).collect();
        // The top of the world goes first, so that areas can use its helpers.
        paths.sort_by_key(|&path| (area_of(path), path));
        for &path in &paths {
            chunks.set(path, backend::from_bytecode(lua, path, &self.compiled[path].1)?)?;
        }
        let mut loading = Loading {
            steps_left: rules.limits().steps.saturating_mul(STEPS_SCALE),
            rules: std::mem::take(rules),
            declarations: Vec::new(),
            problems: Vec::new(),
            file: Str::new(),
            functions: lua.create_table()?,
            rng: Pcg64Mcg::seed_from_u64(0),
            started: Instant::now(),
            modules: Vec::new(),
        };
        LOADING.set(&mut loading, || {
            let console = console::command(lua)?;
            add(|rules| rules.command(console))?;
            for path in paths {
                let Err(error) = sandbox.run.call::<()>((path, &chunks)) else { continue };
                self.unfinished.push(path.into());
                let problem = errors::to_problem(lua, &error);
                // A file that requires a broken one fails in the same place.
                problems.extend((!problems.contains(&problem)).then_some(problem));
                if spend(0).is_err() {
                    break;
                }
            }
            mlua::Result::Ok(())
        })?;
        problems.append(&mut loading.problems);
        *rules = loading.rules;
        self.modules = loading.modules;
        sandbox.freeze(loading.functions, *rules.limits()).map(|()| loading.declarations)
    }
}
