//! Collects declarations, in any order, and checks them all at once.

mod assemble;
mod scripting;

use foldhash::HashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use scripting::Scripting;

use super::extensions::Extensions;
use super::registries::Shapes;
use super::{
    Candidate, Command, Definition, Event, Phase, Problem, Problems, Request, Rules, Schema, Storage,
    Supplier, link,
};
use crate::base::function::{Act, Game};
use crate::base::{
    Column, Component, Entity, Fault, Function, Halt, Limits, Origin, Outcome, Str, Table, Value,
};
use crate::text::{Catalogue, check};

/// The registry of what is said of whole areas. A library may give it more fields than this one.
const AREA: &str = "area";
const RENAMED_FROM: &str = "renamed_from";

/// Gathers [`Rules`]. Mistakes are kept until [`build`](Self::build), which reports them together.
#[derive(derive_more::Debug)]
#[debug("RulesBuilder {{ .. }}")]
pub struct RulesBuilder {
    /// What needs no linking goes straight in.
    rules: Rules,
    pub(super) declared: Declared,
    pub(super) sources: HashMap<Str, String>,
    problems: Problems,
}

/// What can be linked only once everything has been declared.
#[derive(Default)]
pub(super) struct Declared {
    definitions: Vec<Definition>,
    commands: Vec<Command>,
    hooks: Vec<(Phase, Str, Function, Origin)>,
    /// By `"command.slot"`.
    candidates: Vec<(Str, Supplier<Candidate>, Origin)>,
    requests: Vec<Request>,
    functions: Vec<(Str, Function, Origin)>,
    /// Libraries' own entries: each a language and TOML.
    supplements: Vec<(Str, &'static str)>,
    messages: Vec<(Str, Str, Origin)>,
    denies_unknown_messages: bool,
    help: Vec<(Str, Str, Origin)>,
    files: HashMap<Str, std::sync::Arc<str>>,
    pub shapes: Shapes,
}

impl RulesBuilder {
    /// With nothing registered. The features make the builders that are handed out.
    pub(crate) fn empty() -> Self {
        let mut declared = Declared { definitions: link::bases(), ..Declared::default() };
        declared.shapes.registries.insert(AREA.into(), Schema::optional_fields([(RENAMED_FROM, "any")]));
        Self { rules: Rules::empty(), declared, sources: HashMap::default(), problems: Problems::default() }
    }

    pub(crate) fn extensions(&mut self) -> &mut Extensions {
        &mut self.rules.extensions
    }

    /// Sets what ties a save to this world.
    pub fn id(&mut self, id: &str) -> &mut Self {
        self.rules.id = id.into();
        self
    }

    /// Sets the name that players see; it is the id otherwise.
    pub fn name(&mut self, name: &str) -> &mut Self {
        self.rules.name = name.into();
        self
    }

    /// Sets a number that changes whenever the source does. Timers that were paused for faults then run again.
    pub fn fingerprint(&mut self, fingerprint: u64) -> &mut Self {
        self.rules.fingerprint = fingerprint;
        self
    }

    /// What one command may do, to read or change.
    pub fn limits(&mut self) -> &mut Limits {
        &mut self.rules.limits
    }

    /// Has only those for whom `is_stocked` is true begin with their definition's `stock`.
    pub fn stock_if(&mut self, is_stocked: fn(&Game, Entity) -> bool) -> &mut Self {
        self.rules.extensions.is_stocked = Some(is_stocked);
        self
    }

    /// Adds or extends a definition.
    pub fn define(&mut self, definition: Definition) -> &mut Self {
        self.declared.definitions.push(definition);
        self
    }

    /// Supplies a file that a grid's `map` may name, by its path within the world.
    pub fn file(&mut self, path: &str, text: &str) -> &mut Self {
        self.declared.files.insert(path.into(), text.into());
        self
    }

    /// Adds a command, or replaces a standard one.
    pub fn command(&mut self, command: Command) -> &mut Self {
        self.declared.commands.push(command);
        self
    }

    /// Changes a command that has been added.
    pub(crate) fn amend(&mut self, name: &str, change: impl FnOnce(Command) -> Command) {
        let commands = &mut self.declared.commands;
        if let Some(index) = commands.iter().position(|command| command.is_called(name)) {
            let command = commands.swap_remove(index);
            commands.push(change(command));
        }
    }

    /// Adds [candidates](Command::candidates) to a slot of any command, written as `"give.item"`.
    #[track_caller]
    pub fn candidates(
        &mut self,
        slot: &str,
        list: impl Fn(&mut Game, Entity) -> Outcome<Vec<Candidate>> + Send + Sync + 'static,
    ) -> &mut Self {
        self.declared.candidates.push((slot.into(), Supplier(std::sync::Arc::new(list)), Origin::caller()));
        self
    }

    /// Adds a [view](crate::Engine::view), or replaces a standard one or a module's. It gets the viewer and anything
    /// that it is asked about, and its result goes through serde.
    ///
    /// ```
    /// # use mud_core::Rules;
    /// Rules::builder().view("burden", |game, viewer, about| Ok(game.descendants(about.unwrap_or(viewer)).count()));
    /// ```
    #[track_caller]
    pub fn view<R: Serialize>(
        &mut self,
        name: &str,
        show: impl Fn(&mut Game, Entity, Option<Entity>) -> Outcome<R> + Send + Sync + 'static,
    ) -> &mut Self {
        self.view_function(name, view_of(show), Some(Origin::caller()))
    }

    /// Adds a hook that runs wherever the action happens.
    #[track_caller]
    pub fn hook(
        &mut self,
        phase: Phase,
        action: &str,
        hook: impl Fn(&mut Act<'_>) -> Outcome + Send + Sync + 'static,
    ) -> &mut Self {
        self.hook_function(phase, action, Function::action(hook), Origin::caller())
    }

    /// Adds a handler. For a login or logout, [`Call::this`](crate::script::Call::this) is the player.
    pub fn on(&mut self, event: Event, handler: Function) -> &mut Self {
        self.rules.events.push((event, handler));
        self
    }

    /// Adds a function that scripts call by this name. It takes their arguments as a tuple, and both that and its
    /// result go through serde. What it does outside the game is not undone if the command is, so it is not called for an
    /// action that a [menu](crate::Engine::menu) is only trying.
    ///
    /// ```
    /// # use mud_core::{Entity, Rules};
    /// Rules::builder().function("load", |game, (person,): (Entity,)| Ok(game.descendants(person).count()));
    /// ```
    #[track_caller]
    pub fn function<A: DeserializeOwned, R: Serialize>(
        &mut self,
        name: &str,
        body: impl Fn(&mut Game, A) -> Outcome<R> + Send + Sync + 'static,
    ) -> &mut Self {
        self.pure_function(
            name,
            move |game, args| if game.is_trying() { Err(Halt::Stopped) } else { body(game, args) },
        )
    }

    /// Like [`function`](Self::function), for one that does nothing outside the game. Menus call it, and so can tell
    /// whether an action that depends on it would work.
    #[track_caller]
    pub fn pure_function<A: DeserializeOwned, R: Serialize>(
        &mut self,
        name: &str,
        body: impl Fn(&mut Game, A) -> Outcome<R> + Send + Sync + 'static,
    ) -> &mut Self {
        let called = Str::from(name);
        let function = Function::new(move |game, call| {
            let none = call.args.is_empty().then(|| Value::Nil.to_serde().ok()).flatten();
            let args =
                none.map_or_else(|| Value::from(Table::list(call.args.iter().cloned())).to_serde(), Ok);
            let args =
                args.map_err(|why| Fault::new(format!("`{called}` cannot take these arguments: {why}")))?;
            Ok(Value::from_serde(&body(game, args)?)?)
        });
        self.declared.functions.push((name.into(), function, Origin::caller()));
        self
    }

    /// Adds a message that a framed client may send.
    pub fn request(&mut self, request: Request) -> &mut Self {
        self.declared.requests.push(request);
        self
    }

    /// Adds a change to the world's own data, which runs once on each save that is older than `number`.
    pub fn migration(&mut self, number: u32, migration: Function, origin: Origin) -> &mut Self {
        self.rules.migrations.push((number, migration, origin));
        self
    }

    /// Rewords one of the engine's messages.
    #[track_caller]
    pub fn message(&mut self, key: &str, template: &str) -> &mut Self {
        self.message_at(key, template, Origin::caller())
    }

    /// Adds a library's messages in one language, written as the engine's catalogue is. Those in `"en"` also stand in
    /// for any that another language lacks.
    pub fn catalogue(&mut self, language: &str, toml: &'static str) -> &mut Self {
        self.declared.supplements.push((language.into(), toml));
        self
    }

    /// Makes it an error to reword any message that is in no catalogue. Otherwise a world may reword those of another
    /// host, such as a server's `login.welcome`, to no effect.
    pub fn deny_unknown_messages(&mut self) -> &mut Self {
        self.declared.denies_unknown_messages = true;
        self
    }

    /// Adds a topic of help. `names` may be several, with `|` between them, and `text` is a template.
    pub fn help(&mut self, names: &str, text: &str, origin: Origin) -> &mut Self {
        if let Err(why) = check(text, &["actor"]) {
            return self.report(Problem::new(why, Some(origin)));
        }
        self.declared.help.push((names.into(), text.into(), origin));
        self
    }

    /// Chooses the catalogue: `"en"`, or `"zh"` for Simplified Chinese.
    pub fn language(&mut self, language: &str, origin: Option<Origin>) -> &mut Self {
        match Catalogue::of(language) {
            Ok(catalogue) => self.rules.catalogue = catalogue,
            Err(why) => self.problems.push(Problem::new(why, origin).about(language)),
        }
        self
    }

    /// Adds or changes a style. `look` is written as in Git's settings: `"bold red"`, `"208"`, `"#ff8800 black"`.
    pub fn style(&mut self, name: &str, look: &str, origin: Option<Origin>) -> &mut Self {
        match self.rules.theme.set(name, look) {
            Ok(()) => self,
            Err(why) => self.report(Problem::new(why, origin).about(look)),
        }
    }

    /// Makes the property `name` a column of `T`, for Rust to use with its type and scripts by its name.
    #[track_caller]
    pub fn register<T: Component>(&mut self, name: &str) -> &mut Self {
        let column = <dyn Column>::of::<T>(name.into());
        let type_of = |column: &dyn Column| (column as &dyn std::any::Any).type_id();
        let same = |other: &dyn Column| other.name() == name || type_of(other) == type_of(&*column);
        let storage = self.rules.field(name).map(|field| field.storage);
        let is_standard = name.starts_with('$') || matches!(storage, Some(Storage::Linked | Storage::Plain));
        if is_standard || self.rules.columns.iter().any(|other| same(&**other)) {
            let message = format!("the component \"{name}\" needs a name and a type that nothing else has");
            return self.report(Problem::new(message, Some(Origin::caller())));
        }
        self.rules.columns.push(column);
        self
    }

    /// Checks everything, and links it.
    pub fn build(&mut self) -> Result<Rules, Problems> {
        // A file that did not load would make every mention of its ids look wrong.
        if self.problems.len() > 0 {
            let Self { problems, sources, .. } = std::mem::take(self);
            return Err(problems.with_excerpts(|file| sources.get(file).map(String::as_str)));
        }
        let (rules, problems) = self.build_leniently();
        rules.filter(|_| problems.len() == 0).ok_or(problems)
    }
}

pub(crate) fn view_of<R: Serialize>(
    show: impl Fn(&mut Game, Entity, Option<Entity>) -> Outcome<R> + Send + Sync + 'static,
) -> Function {
    Function::new(move |game, call| {
        let entity = |index: usize| call.args.get(index).and_then(Value::as_entity);
        let viewer = entity(0).ok_or_else(|| Fault::new("a view needs a viewer"))?;
        Ok(Value::from_serde(&show(game, viewer, entity(1))?)?)
    })
}
