//! The command registry.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::pattern::{Pattern, Slot};
use super::{Allow, Def, DefId, Phase, Problem, Problems, find_in, no_such};
use crate::base::function::Act;
use crate::base::{Function, Origin, Outcome, Role, Str};
use crate::text::Catalogue;

/// An action, and the patterns by which players ask for it.
///
/// A command with the name of a standard one replaces it, and keeps its patterns and help unless it has its own.
///
/// ```
/// # use mud_core::Command;
/// let ring = Command::new("ring")
///     .pattern("ring|toll <bell:near>")
///     .help("Ring a bell.")
///     .perform(|act| act.tell("{Actor} {ring|rings} {bell}."));
/// ```
#[derive(Debug, Clone)]
pub struct Command {
    name: Str,
    origin: Origin,
    patterns: Vec<Str>,
    help: Option<Str>,
    perform: Option<Function>,
    hooks: Option<bool>,
    hidden: Option<bool>,
    consent: Option<bool>,
    allow: Option<Allow>,
    owners: Vec<Str>,
    area: Option<Str>,
    /// Its patterns and help are in the catalogue.
    standard: bool,
}

impl Command {
    /// Starts a command. Hooks and [`Action`](crate::Action)s know it by this name.
    #[track_caller]
    pub fn new(name: &str) -> Self {
        Self::declared(name, Origin::caller())
    }

    /// Starts a command that a script declares.
    pub fn declared(name: &str, origin: Origin) -> Self {
        Self {
            name: name.into(),
            origin,
            patterns: Vec::new(),
            help: None,
            perform: None,
            hooks: None,
            hidden: None,
            consent: None,
            allow: None,
            owners: Vec::new(),
            area: None,
            standard: false,
        }
    }

    /// Adds a way to type it, such as `"pour <flask:held> in|into <lamp:near>"`.
    pub fn pattern(mut self, pattern: &str) -> Self {
        self.patterns.push(pattern.into());
        self
    }

    /// Says what it is for.
    pub fn help(mut self, help: &str) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Sets its effect.
    pub fn perform(self, effect: impl Fn(&mut Act<'_>) -> Outcome + Send + Sync + 'static) -> Self {
        self.function(Function::action(effect))
    }

    /// Sets its effect to any function.
    pub fn function(mut self, effect: Function) -> Self {
        self.perform = Some(effect);
        self
    }

    /// With `false`, no hook or prompt can get in its way. This is for `quit` and for repairs.
    pub fn hooks(mut self, hooks: bool) -> Self {
        self.hooks = Some(hooks);
        self
    }

    /// With `true`, players have to find it out: `help` does not know it, and it is never suggested.
    pub fn hidden(mut self, hidden: bool) -> Self {
        self.hidden = Some(hidden);
        self
    }

    /// With `false`, muting and ignoring do not stop it, nor any action that it is part of. This is for attacks, from
    /// which ignoring must be no shield.
    pub fn consent(mut self, needs_consent: bool) -> Self {
        self.consent = Some(needs_consent);
        self
    }

    /// Makes it belong to a room or thing: it exists only in or near one, which fills the slot `owner`.
    pub fn at(mut self, id: &str) -> Self {
        self.owners.push(id.into());
        self
    }

    /// Sets the area in which the ids of [`at`](Self::at) are looked up first.
    pub fn area(mut self, area: Option<Str>) -> Self {
        self.area = area;
        self
    }

    /// Says who may use it. To those who lack the role, it does not exist.
    pub fn allow(mut self, allow: Allow) -> Self {
        self.allow = Some(allow);
        self
    }

    /// Keeps it for those with this role or a higher one.
    pub fn role(self, role: Role) -> Self {
        self.allow(Allow::Role(role))
    }

    /// Takes its patterns and help from the catalogue, and lets a world's command of the same name replace it.
    pub fn standard(mut self) -> Self {
        self.standard = true;
        self
    }

    fn problem(&self, message: impl std::fmt::Display, word: &str) -> Problem {
        Problem::new(format!("command \"{}\": {message}", self.name), Some(self.origin.clone())).about(word)
    }
}

/// A position in [`CommandRegistry::verbs`].
pub(crate) type CommandId = usize;

/// A command, compiled.
pub(crate) struct Verb {
    pub name: Str,
    pub patterns: Vec<Pattern>,
    /// As written, for help.
    pub usage: Vec<Str>,
    pub help: Str,
    pub perform: Function,
    pub slots: Vec<Slot>,
    pub skips_hooks: bool,
    pub is_hidden: bool,
    pub skips_consent: bool,
    pub allow: Option<Allow>,
    /// The ids of what it belongs to.
    pub owners: Vec<Str>,
    /// What it may start with, the usual first.
    pub words: Vec<Str>,
    pub origin: Origin,
    /// Where its owners' ids are looked up first.
    area: Option<Str>,
    standard: bool,
    /// By phase: whether any hook anywhere is for this action.
    pub hooked: [bool; 4],
    pub global_hooks: Vec<(Phase, Function)>,
}

impl Verb {
    #[inline]
    pub fn role(&self) -> Role {
        if let Some(Allow::Role(role)) = self.allow { role } else { Role::Player }
    }

    pub fn is_the_worlds(&self) -> bool {
        !self.standard
    }

    /// Whether its first pattern starts with this word: "get" is usual for `take`, and not for `enter`.
    pub fn is_usually(&self, word: &str) -> bool {
        let usual = self.patterns.first().and_then(Pattern::first_words).unwrap_or_default();
        usual.iter().any(|phrase| phrase.concat() == word)
    }

    /// Which of two readings that are as likely wins: a room's or thing's command, then the world's, then a role's.
    pub fn nearness(&self) -> u8 {
        2 * (u8::from(!self.standard) + u8::from(!self.owners.is_empty()))
            + u8::from(matches!(self.allow, Some(Allow::Role(_))))
    }
}

/// What help can say of a command.
#[derive(derive_more::Debug, Clone, Copy)]
#[debug("CommandInfo {{ .. }}")]
pub struct CommandInfo<'a> {
    pub(crate) verb: &'a Verb,
    pub(super) catalogue: &'a Catalogue,
}

impl<'a> CommandInfo<'a> {
    /// The name of its action.
    pub fn name(self) -> &'a str {
        &self.verb.name
    }

    /// The least role that it exists for.
    pub fn role(self) -> Role {
        self.verb.role()
    }

    /// Whether players have to find it out for themselves.
    pub fn is_hidden(self) -> bool {
        self.verb.is_hidden
    }

    /// What it is for.
    pub fn help(self) -> &'a str {
        &self.verb.help
    }

    /// The words that it may start with, the usual one first.
    pub fn words(self) -> impl Iterator<Item = &'a str> {
        self.verb.words.iter().map(Str::as_str)
    }

    /// Its patterns, as a player should see them.
    pub fn usage(self) -> impl Iterator<Item = String> {
        self.verb.usage.iter().map(|pattern| Pattern::usage(pattern, self.catalogue))
    }
}

#[derive(Default)]
pub(crate) struct CommandRegistry {
    /// The world's come before the standard ones, so that they get the first try at a line.
    pub verbs: Vec<Verb>,
    names: HashMap<Str, CommandId>,
    /// Patterns by their first word.
    pub by_word: HashMap<Str, Vec<(CommandId, usize)>>,
    /// Patterns that start with a slot, but for those that any words fit.
    pub wordless: Vec<(CommandId, usize)>,
    /// Those, which get only what no other pattern can read.
    pub catch_alls: Vec<(CommandId, usize)>,
    /// By phase: whether any hook is for every action.
    pub(super) all_hooked: [bool; 4],
}

impl CommandRegistry {
    pub fn new(mut commands: Vec<Command>, catalogue: &Catalogue, problems: &mut Problems) -> Self {
        commands.sort_by_key(|command| !command.standard);
        let mut by_name = BTreeMap::<Str, Command>::new();
        for mut command in commands {
            if command.standard {
                let text = |part| catalogue.text(&format!("{}.{part}", command.name));
                command.patterns =
                    text("patterns").lines().filter(|line| !line.trim().is_empty()).map(Str::from).collect();
                command.help = Some(text("help").into());
            }
            match by_name.remove(&command.name) {
                Some(old) if old.standard => {
                    command.patterns =
                        if command.patterns.is_empty() { old.patterns } else { command.patterns };
                    command.help = command.help.or(old.help);
                    command.perform = command.perform.or(old.perform);
                    command.hooks = command.hooks.or(old.hooks);
                    command.consent = command.consent.or(old.consent);
                    command.allow = command.allow.or(old.allow);
                }
                Some(old) => {
                    problems.push(command.problem(format!("it is already declared at {}", old.origin), ""))
                }
                None => {}
            }
            by_name.insert(command.name.clone(), command);
        }
        let mut commands: Vec<_> = by_name.into_values().collect();
        commands.sort_by_key(|command| command.standard);
        let mut registry = Self::default();
        commands.into_iter().for_each(|command| registry.add(command, problems));
        registry
    }

    fn add(&mut self, command: Command, problems: &mut Problems) {
        if command.name.is_empty() || command.name.contains('.') {
            problems.push(command.problem("a command's name cannot be empty or hold a full stop", ""));
        }
        if command.perform.is_none() {
            problems.push(command.problem("it needs a `perform` function", ""));
        }
        let mut patterns = Vec::new();
        for written in &command.patterns {
            match Pattern::compile(written) {
                Ok(forms) => patterns.extend(forms),
                Err(why) => problems.push(command.problem(why, written)),
            }
        }
        let id = self.verbs.len();
        let mut words = Vec::new();
        for (index, pattern) in patterns.iter().enumerate() {
            let wordless = if pattern.is_catch_all() { &mut self.catch_alls } else { &mut self.wordless };
            wordless.extend(pattern.first_words().is_none().then_some((id, index)));
            for phrase in pattern.first_words().unwrap_or_default() {
                let patterns = self.by_word.entry(phrase[0].clone()).or_default();
                patterns.extend(Some((id, index)).filter(|entry| patterns.last() != Some(entry)));
                words.extend(Some(Str::from(phrase.concat())).filter(|word| !words.contains(word)));
            }
        }
        self.names.insert(command.name.clone(), id);
        self.verbs.push(Verb {
            name: command.name,
            slots: Slot::merge(&patterns),
            patterns,
            usage: command.patterns,
            help: command.help.unwrap_or_default(),
            perform: command.perform.unwrap_or_else(|| Function::action(|_| Ok(()))),
            skips_hooks: command.hooks == Some(false),
            is_hidden: command.hidden == Some(true),
            skips_consent: command.consent == Some(false),
            allow: command.allow,
            owners: command.owners,
            words,
            origin: command.origin,
            area: command.area,
            standard: command.standard,
            hooked: [false; 4],
            global_hooks: Vec::new(),
        });
    }

    /// Gives each owner's id in full.
    pub(super) fn find_owners(&mut self, ids: &HashMap<Str, DefId>, defs: &[Def], problems: &mut Problems) {
        for Verb { name, owners, origin, area, .. } in &mut self.verbs {
            for owner in owners {
                match find_in(ids, owner, area.as_deref()) {
                    Ok(def) => *owner = defs[def.index()].id.clone(),
                    Err(why) => problems.add(format!("command \"{name}\": {why}"), origin, owner),
                }
            }
        }
    }

    pub fn find(&self, name: &str) -> Option<CommandId> {
        self.names.get(name).copied()
    }

    pub fn lookup(&self, name: &str) -> Result<CommandId, String> {
        // "get" is a word for the action "take".
        self.find(name).ok_or_else(|| match self.verbs.iter().find(|verb| verb.is_usually(name)) {
            Some(verb) => format!("there is no action \"{name}\"; did you mean \"{}\"?", verb.name),
            None => no_such("action", name, self.names.keys().map(Str::as_str)),
        })
    }
}
