//! The command registry.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::pattern::{Pattern, Slot, Token};
use super::rephrasing::Rephrasings;
use super::{
    Allow, Candidate, Def, DefId, Form, Offer, Phase, Problem, Problems, Source, Supplier, find_in, group,
    no_such,
};
use crate::base::function::{Act, Game};
use crate::base::{Action, Entity, Function, Origin, Outcome, Role, Str, Value, did_you_mean};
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
    sources: Vec<Source>,
    offers: Option<Supplier<Offer>>,
    group: Option<Str>,
    in_menus: Option<bool>,
    gives_way: GivesWay,
}

/// What a standard command leaves to a world that has its own.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum GivesWay {
    /// The world's command of that name takes its place, and keeps what it does not set.
    Place,
    /// The world's is a new command, and this one goes on under another name.
    Name,
    /// It is also spare: tried only on a line that nothing else has understood, and no command of the world's starts.
    Words,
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
            sources: Vec::new(),
            offers: None,
            group: None,
            in_menus: None,
            gives_way: GivesWay::Place,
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

    /// Supplies what a slot may hold, given the actor. A slot for a thing takes these as well as things, and any other
    /// takes nothing else. The function may refuse, and whatever it changes is taken back.
    pub fn candidates(
        self,
        slot: &str,
        list: impl Fn(&mut Game, Entity) -> Outcome<Vec<Candidate>> + Send + Sync + 'static,
    ) -> Self {
        self.source(slot, Supplier(Arc::new(list)))
    }

    /// Like [`candidates`](Self::candidates), for a script, which returns a list of tables.
    pub fn candidates_function(self, slot: &str, list: Function) -> Self {
        self.source(slot, Supplier::of_candidates(list))
    }

    fn source(mut self, slot: &str, supplier: Supplier<Candidate>) -> Self {
        self.sources.push(Source { slot: slot.into(), is_open: false, supplier });
        self
    }

    /// Supplies actions of this command that menus could not think of themselves, such as one with free words.
    pub fn offers(
        self,
        list: impl Fn(&mut Game, Entity) -> Outcome<Vec<Offer>> + Send + Sync + 'static,
    ) -> Self {
        Self { offers: Some(Supplier(Arc::new(list))), ..self }
    }

    /// Like [`offers`](Self::offers), for a script, which returns a list of tables.
    pub fn offers_function(self, list: Function) -> Self {
        Self { offers: Some(Supplier::of_offers(self.name.clone(), list)), ..self }
    }

    /// Sets the group by which menus are [filtered](crate::menu::Filter). A world's own commands are in `"world"`.
    pub fn group(self, group: &str) -> Self {
        Self { group: Some(group.into()), ..self }
    }

    /// With `false`, menus neither try it nor list it, but for its [`offers`](Self::offers).
    pub fn in_menus(self, in_menus: bool) -> Self {
        Self { in_menus: Some(in_menus), ..self }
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

    pub(super) fn is_called(&self, name: &str) -> bool {
        self.name == name
    }

    fn usual_group(&self) -> Str {
        match self.origin.module() {
            _ if matches!(self.allow, Some(Allow::Role(role)) if role > Role::Player) => group::STAFF,
            _ if self.hooks == Some(false) => group::GAME,
            _ if self.hidden == Some(true) => group::SECRET,
            Some(module) => module,
            None if self.standard => "things",
            None => "world",
        }
        .into()
    }

    pub(crate) fn giving_way(mut self, gives_way: GivesWay) -> Self {
        self.gives_way = gives_way;
        self
    }

    fn problem(&self, message: impl std::fmt::Display, word: &str) -> Problem {
        Problem::new(format!("command \"{}\": {message}", self.name), Some(self.origin.clone())).about(word)
    }
}

/// A position in [`CommandRegistry::verbs`].
pub(crate) type CommandId = usize;

/// Commands and their patterns, by first word.
pub(crate) type PatternIndex = HashMap<Str, Vec<(CommandId, usize)>>;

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
    pub gives_way: GivesWay,
    /// A world has written them, and not the catalogue.
    pub has_own_patterns: bool,
    /// By phase: whether any hook anywhere is for this action.
    pub hooked: [bool; 4],
    pub global_hooks: Vec<(Phase, Function)>,
    /// One of those is the world's, for this command alone, and runs before it or in its place.
    pub has_global_hook: bool,
    pub sources: Vec<Source>,
    pub offers: Option<Supplier<Offer>>,
    pub group: Str,
    pub in_menus: bool,
    pub(super) forms: OnceLock<Vec<Form>>,
}

impl Verb {
    /// Whether the action has a slot that must be looked for among the candidates.
    #[inline]
    pub fn takes_candidate(&self, action: &Action) -> bool {
        !action.is_on_offer
            && self.sources.iter().any(|source| self.needs_candidate(source, action.slot(&source.slot)))
    }

    /// Whether this value in the source's slot can only be a candidate.
    #[inline]
    pub fn needs_candidate(&self, source: &Source, value: &Value) -> bool {
        match value {
            Value::Nil => self.patterns.is_empty(),
            Value::Entity(_) => !source.is_open,
            _ => true,
        }
    }

    /// Fails if it has patterns, and no such slot.
    fn add_source(&mut self, mut source: Source) -> Result<(), String> {
        let slot = self.slots.iter().find(|slot| slot.name == source.slot);
        if slot.is_none() && !self.patterns.is_empty() {
            let hint = did_you_mean(&source.slot, self.slots.iter().map(|slot| slot.name.as_str()));
            return Err(format!(
                "command \"{}\": it has no slot `{}` to take candidates{hint}",
                self.name, source.slot
            ));
        }
        source.is_open = slot.is_some_and(|slot| slot.kind.is_thing());
        for token in self.patterns.iter_mut().flat_map(|pattern| &mut pattern.tokens) {
            if let Token::Slot(spec) = token {
                spec.has_candidates |= spec.name == source.slot;
            }
        }
        self.sources.push(source);
        Ok(())
    }

    #[inline]
    pub fn role(&self) -> Role {
        if let Some(Allow::Role(role)) = self.allow { role } else { Role::Player }
    }

    pub fn is_the_worlds(&self) -> bool {
        !self.standard
    }

    /// Whether it is the part of `look`, and of entering a room, that shows the room. No hook for `"*"` runs for it.
    #[inline]
    pub fn is_a_display(&self) -> bool {
        self.standard && self.name == "show_room"
    }

    pub fn is_spare(&self) -> bool {
        self.gives_way == GivesWay::Words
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
    pub by_word: PatternIndex,
    /// Patterns that start with a slot, but for those that any words fit.
    pub wordless: Vec<(CommandId, usize)>,
    /// Those, which get only what no other pattern can read.
    pub catch_alls: Vec<(CommandId, usize)>,
    /// Those of the spare commands.
    pub spare_by_word: PatternIndex,
    pub spare_wordless: Vec<(CommandId, usize)>,
    pub rephrasings: Rephrasings,
    /// By phase: whether any hook is for every action.
    pub(super) all_hooked: [bool; 4],
}

impl CommandRegistry {
    pub fn new(mut commands: Vec<Command>, catalogue: &Catalogue, problems: &mut Problems) -> Self {
        commands.sort_by_key(|command| !command.standard);
        let mut by_name = BTreeMap::<Str, Command>::new();
        let is_worded = |command: &&Command| !command.standard && !command.patterns.is_empty();
        let worded: Vec<_> = commands.iter().filter(is_worded).map(|command| command.name.clone()).collect();
        for mut command in commands {
            if command.standard {
                let text = |part| catalogue.text(&format!("{}.{part}", command.name));
                command.patterns =
                    text("patterns").lines().filter(|line| !line.trim().is_empty()).map(Str::from).collect();
                command.help = Some(text("help").into());
            }
            match by_name.remove(&command.name) {
                Some(mut old) if old.gives_way != GivesWay::Place => {
                    old.name = ecow::eco_format!("standard_{}", old.name);
                    by_name.entry(old.name.clone()).or_insert(old);
                }
                Some(old) if old.standard => {
                    let is_quiet = matches!(old.group.as_deref(), Some(group::IDLE | group::SOCIAL));
                    command.group = command
                        .group
                        .or(old.group.clone().filter(|_| !is_quiet || command.perform.is_none()));
                    command.in_menus = command.in_menus.or(old.in_menus);
                    command.offers = command.offers.or(old.offers.filter(|_| command.patterns.is_empty()));
                    // Another effect would not know their ids.
                    let is_kept = |old: &Source| {
                        let has_slot = |pattern: &Str| pattern.contains(&*format!("<{}:", old.slot));
                        command.perform.is_none()
                            && (command.patterns.is_empty() || command.patterns.iter().any(has_slot))
                            && command.sources.iter().all(|own| own.slot != old.slot)
                    };
                    let kept: Vec<_> = old.sources.into_iter().filter(is_kept).collect();
                    command.sources.extend(kept);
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
        commands.sort_by_key(|command| (command.standard, command.gives_way != GivesWay::Place));
        let mut registry = Self { rephrasings: Rephrasings::new(catalogue, problems), ..Self::default() };
        commands.into_iter().for_each(|command| registry.add(command, problems));
        worded.iter().for_each(|name| registry.verbs[registry.names[name]].has_own_patterns = true);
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
        let (by_word, wordless) = match command.gives_way {
            GivesWay::Words => (&mut self.spare_by_word, &mut self.spare_wordless),
            _ => (&mut self.by_word, &mut self.wordless),
        };
        for (index, pattern) in patterns.iter().enumerate() {
            let wordless = if pattern.is_catch_all() { &mut self.catch_alls } else { &mut *wordless };
            wordless.extend(pattern.first_words().is_none().then_some((id, index)));
            for phrase in pattern.first_words().unwrap_or_default() {
                let patterns = by_word.entry(phrase[0].clone()).or_default();
                patterns.extend(Some((id, index)).filter(|entry| patterns.last() != Some(entry)));
                words.extend(Some(Str::from(phrase.concat())).filter(|word| !words.contains(word)));
            }
        }
        self.names.insert(command.name.clone(), id);
        self.verbs.push(Verb {
            group: command.group.clone().unwrap_or_else(|| command.usual_group()),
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
            gives_way: command.gives_way,
            has_own_patterns: false,
            hooked: [false; 4],
            global_hooks: Vec::new(),
            has_global_hook: false,
            sources: Vec::new(),
            offers: command.offers,
            in_menus: command.in_menus != Some(false),
            forms: OnceLock::new(),
        });
        let verb = &mut self.verbs[id];
        for source in command.sources {
            // A world may have reworded a standard command's patterns.
            if let (Err(why), false) = (verb.add_source(source), verb.standard) {
                problems.add(why, &verb.origin, "");
            }
        }
    }

    /// Adds candidates to `"command.slot"`. A module's are left out if the world has made that no slot for a thing.
    pub(super) fn add_source(
        &mut self,
        target: &str,
        supplier: Supplier<Candidate>,
        origin: &Origin,
    ) -> Result<(), String> {
        let (command, slot) =
            target.split_once('.').ok_or("name a command and its slot, as in \"give.item\"")?;
        let is_for_things =
            |verb: &Verb| verb.slots.iter().any(|own| own.name == slot && own.kind.is_thing());
        if origin.is_module() && !self.find(command).is_some_and(|id| is_for_things(&self.verbs[id])) {
            return Ok(());
        }
        let id = self.lookup(command)?;
        self.verbs[id].add_source(Source { slot: slot.into(), is_open: false, supplier })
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
