//! What a command supplies itself: the candidates for its slots, and the actions that it offers.

use std::sync::Arc;

use serde::Serialize;

use crate::base::function::Game;
use crate::base::{Action, Entity, Fault, Function, Outcome, Str, Table, Value, did_you_mean};

/// The slot that says how many of a candidate are meant.
pub(crate) const COUNT: &str = "count";

/// Something that a player can name in a slot, though it is no thing in the world: a ware, a recipe, an answer.
///
/// ```
/// use mud_core::menu::Candidate;
/// use mud_core::{Action, Command, Definition, Engine, Halt, Rules};
///
/// let play = Command::new("play")
///     .pattern("play <tune:topic>")
///     .candidates("tune", |_game, _actor| Ok(vec![Candidate::new("reel", "merry reel")]))
///     .perform(|act| act.reply("You play the {tune}."));
/// let mut engine = Engine::new(Rules::builder().define(Definition::room("inn")).command(play).build()?, 0)?;
/// let player = engine.connect("Alice")?;
///
/// let reel = Action::new(player, "play").with("tune", "reel");
/// assert!(engine.actions(player, None).contains(&reel));
/// assert_eq!(engine.line(&reel).unwrap(), "play merry reel");
/// assert!(matches!(engine.perform(reel.with("tune", "dirge")), Err(Halt::Refused(_))));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// What the slot gets: text, a whole number or an entity.
    pub id: Value,
    /// What players read and type.
    pub name: Str,
    /// Its other names.
    pub aliases: Vec<Str>,
    /// More words that it answers to.
    pub adjectives: Vec<Str>,
    /// It is guessed from the name otherwise.
    pub plural: Option<Str>,
    /// What tells it from another of the same name, such as its price.
    pub note: Option<Str>,
    /// What `examine` shows.
    pub desc: Option<Str>,
    /// How many there are, if it can be counted. The number that was asked for goes in the slot `count`.
    pub stock: Option<Amount>,
    /// Other slots that choosing it fills. It is no candidate where they hold something else.
    pub slots: Vec<(Str, Value)>,
    /// An action to perform in place of the command, with the other slots, and with this one too if it has no pattern.
    pub action: Option<Str>,
    /// What a menu shows, in place of the command's words.
    pub label: Option<Str>,
    /// What to type for it, where the command has no pattern.
    pub line: Option<Str>,
    /// Whether menus list it, as they do by default.
    pub in_menus: bool,
}

/// How many there are of a [`Candidate`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Amount {
    /// This many, which is what `all` means.
    Only(i64),
    /// As many as are asked for, up to 100 at once.
    Endless,
}

impl Candidate {
    /// One with this id and name.
    pub fn new(id: impl Into<Value>, name: &str) -> Self {
        Self {
            id: id.into(),
            name: name.into(),
            aliases: Vec::new(),
            adjectives: Vec::new(),
            plural: None,
            note: None,
            desc: None,
            stock: None,
            slots: Vec::new(),
            action: None,
            label: None,
            line: None,
            in_menus: true,
        }
    }

    /// Adds to its [`slots`](Self::slots).
    pub fn with(mut self, slot: &str, value: impl Into<Value>) -> Self {
        self.slots.push((slot.into(), value.into()));
        self
    }

    /// Whether the action's slots are empty or as it would fill them.
    pub(crate) fn agrees_with(&self, action: &Action) -> bool {
        self.slots.iter().all(|(slot, value)| [value, &Value::Nil].contains(&action.slot(slot)))
    }

    pub(crate) fn fill(&self, action: &mut Action, slot: &str) {
        action.set(slot, self.id.clone());
        self.slots.iter().for_each(|(slot, value)| action.set(slot, value.clone()));
        if self.stock.is_some() && action.slot(COUNT).is_nil() {
            action.set(COUNT, 1);
        }
    }

    /// From a script's table.
    fn read(game: &Game, value: &Value) -> Result<Self, String> {
        let known = [
            "id",
            "name",
            "aliases",
            "adjectives",
            "plural",
            "note",
            "desc",
            "stock",
            "slots",
            "action",
            "label",
            "line",
            "menu",
        ];
        let id = value.as_table().map_or(value, |table| table.field("id"));
        let usual_name = match id {
            Value::Text(id) => id.replace("_", " "),
            Value::Int(id) => id.to_string().into(),
            Value::Entity(id) => game.name(*id).into(),
            _ => return Err(format!("a candidate's `id` is text, a whole number or an entity, not {id}")),
        };
        let mut candidate = Self::new(id.clone(), &usual_name);
        for (field, value) in value.as_table().into_iter().flat_map(named) {
            let text = || text_of(field, value);
            let texts = || {
                value.as_table().map_or_else(
                    || Ok(vec![text()?]),
                    |all| all.values().map(|one| text_of(field, one)).collect(),
                )
            };
            match (field, value) {
                ("id", _) | ("stock", Value::Bool(false)) => {}
                ("name", _) => candidate.name = text()?,
                ("aliases", _) => candidate.aliases = texts()?,
                ("adjectives", _) => candidate.adjectives = texts()?,
                ("plural", _) => candidate.plural = Some(text()?),
                ("note", _) => candidate.note = Some(text()?),
                ("desc", _) => candidate.desc = Some(text()?),
                ("action", _) => candidate.action = Some(text()?),
                ("label", _) => candidate.label = Some(text()?),
                ("line", _) => candidate.line = Some(text()?),
                ("menu", _) => candidate.in_menus = value.is_true(),
                ("slots", _) => candidate.slots = slots_of(value)?,
                ("stock", Value::Bool(true)) => candidate.stock = Some(Amount::Endless),
                ("stock", &Value::Int(count @ 0..)) => candidate.stock = Some(Amount::Only(count)),
                ("stock", _) => return Err(format!("`stock` is a whole number or true, not {value}")),
                _ => return Err(format!("a candidate has no `{field}`{}", did_you_mean(field, known))),
            }
        }
        Ok(candidate)
    }
}

/// One entry of a [`Menu`](crate::menu::Menu).
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Offer {
    /// What to [perform](crate::Engine::perform).
    pub action: Action,
    /// What to show: "Take brass lamp".
    pub label: String,
    /// What sort of action it is: `"move"`, `"things"`, a module's name.
    pub group: Str,
}

/// With an empty label and group, which a menu replaces with its command's.
impl From<Action> for Offer {
    fn from(action: Action) -> Self {
        Self { action, label: String::new(), group: Str::new() }
    }
}

impl Offer {
    /// From a script's table.
    fn read(action: Action, value: &Value) -> Result<Self, String> {
        let mut offer = Self::from(action);
        let table = value.as_table().ok_or_else(|| format!("an offer is a table, not {value}"))?;
        for (field, value) in named(table) {
            match field {
                "label" => offer.label = text_of(field, value)?.into(),
                "group" => offer.group = text_of(field, value)?,
                "slots" => {
                    slots_of(value)?.into_iter().for_each(|(slot, value)| offer.action.set(&slot, value))
                }
                _ => return Err(format!("an offer has `slots`, `label` and `group`, not `{field}`")),
            }
        }
        Ok(offer)
    }
}

fn named(table: &Table) -> impl Iterator<Item = (&str, &Value)> {
    table.iter().map(|(key, value)| (key.as_str().unwrap_or("[1]"), value))
}

fn text_of(field: &str, value: &Value) -> Result<Str, String> {
    value.as_str().map(Str::from).ok_or_else(|| format!("`{field}` must be text, not {value}"))
}

fn slots_of(value: &Value) -> Result<Vec<(Str, Value)>, String> {
    let table = value.as_table().ok_or_else(|| format!("`slots` must be a table, not {value}"))?;
    Ok(named(table).map(|(slot, value)| (slot.into(), value.clone())).collect())
}

type Supply<T> = dyn Fn(&mut Game, Entity) -> Outcome<Vec<T>> + Send + Sync;

/// Code that lists something for an actor.
#[derive(Clone, derive_more::Debug)]
#[debug("function")]
pub(crate) struct Supplier<T>(pub Arc<Supply<T>>);

impl<T> Supplier<T> {
    fn script(
        function: Function,
        read: impl Fn(&Game, Entity, &Value) -> Result<T, String> + Send + Sync + 'static,
    ) -> Self {
        Self(Arc::new(move |game, actor| {
            let all = match game.evaluate(&function, &[actor.into()])? {
                Value::Nil => Ok(Vec::new()),
                Value::Table(all) if all.is_list() => {
                    all.values().map(|one| read(game, actor, one)).collect()
                }
                other => Err(format!("this function must return a list, not {other}")),
            };
            Ok(all.map_err(|why| Fault::new(why).at(function.origin(), ""))?)
        }))
    }
}

impl Supplier<Candidate> {
    pub fn of_candidates(function: Function) -> Self {
        Self::script(function, |game, _, value| Candidate::read(game, value))
    }
}

impl Supplier<Offer> {
    pub fn of_offers(command: Str, function: Function) -> Self {
        Self::script(function, move |_, actor, value| Offer::read(Action::new(actor, &command), value))
    }
}

/// Where some of a slot's candidates come from.
#[derive(Debug, Clone)]
pub(crate) struct Source {
    pub slot: Str,
    /// The slot takes things too.
    pub is_open: bool,
    pub supplier: Supplier<Candidate>,
}
