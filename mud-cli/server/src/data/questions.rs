//! Answers a client's questions about the game: what can be done, what a view shows, and how a line may go on.

use std::collections::BTreeMap;

use mud_core::internal::Rejection;
use mud_core::menu::Filter;
use mud_core::text::printable;
use mud_core::{Entity, Halt};
use mud_host::{Choice, Sink};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{feed, is_news};
use crate::Server;
use crate::frames::read;
use crate::net::ClientId;

/// In one answer.
const MOST_ACTIONS: usize = 1000;
/// Of views, of filters, and of the verbs or groups in a filter.
const MOST_NAMED: usize = 16;

#[derive(Clone, Copy)]
pub enum Question {
    Actions,
    View,
    Complete,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Actions {
    #[serde(default)]
    tag: Json,
    about: Option<Id>,
    #[serde(default)]
    verbs: Vec<String>,
    #[serde(default)]
    groups: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct View {
    #[serde(default)]
    tag: Json,
    name: String,
    about: Option<Id>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Complete {
    #[serde(default)]
    tag: Json,
    text: String,
}

/// `Char.Items.List` has its numbers as text.
#[derive(Deserialize)]
#[serde(try_from = "Json")]
struct Id(Entity);

impl TryFrom<Json> for Id {
    type Error = &'static str;

    fn try_from(json: Json) -> Result<Self, Self::Error> {
        let number = json.as_u64().or_else(|| json.as_str()?.parse().ok());
        number.and_then(Entity::from_id).map(Self).ok_or("`about` must be the number of a thing")
    }
}

/// What a client is kept told of, each with a digest of what it was last sent.
#[derive(Default)]
pub struct Watch {
    filters: Vec<Filter>,
    sent: u64,
    views: Vec<(String, u64)>,
    /// Its player has typed or read something since. This runs scripts, so it is not done for every change in the world.
    pub is_due: bool,
}

impl Question {
    pub fn of_package(name: &str) -> Option<Self> {
        [Self::Actions, Self::View, Self::Complete]
            .into_iter()
            .find(|one| one.package().eq_ignore_ascii_case(name))
    }

    pub fn package(self) -> &'static str {
        ["Mud.Actions", "Mud.View", "Mud.Complete"][self as usize]
    }
}

impl Actions {
    fn filter(&self) -> Result<Filter, Rejection> {
        check_length(self.verbs.len().max(self.groups.len()))?;
        let filter = self.about.iter().fold(Filter::new(), |filter, about| filter.about(about.0));
        let filter = self.verbs.iter().fold(filter, |filter, verb| filter.verb(verb));
        Ok(self.groups.iter().fold(filter, |filter, group| filter.group(group)))
    }
}

fn check_length(length: usize) -> Result<(), Rejection> {
    let too_long = || Rejection::new("bad_field", format!("a list may have {MOST_NAMED} entries"));
    (length <= MOST_NAMED).then_some(()).ok_or_else(too_long)
}

impl Server {
    pub(crate) fn answer_question(
        &mut self,
        id: ClientId,
        question: Question,
        json: &str,
    ) -> Result<String, Rejection> {
        let player = self.asker(id)?;
        let (tag, mut answer) = match question {
            Question::Actions => {
                let asked: Actions = read(json)?;
                let answer = self.actions(player, &[asked.filter()?]);
                (asked.tag, answer)
            }
            Question::View => {
                let View { tag, name, about } = read(json)?;
                (tag, self.view(player, &name, about.map(|about| about.0))?)
            }
            Question::Complete => {
                let Complete { tag, text } = read(json)?;
                let lines = self.host.completions(player, &text);
                (tag, json!({ "text": text, "lines": lines }))
            }
        };
        if !tag.is_null() {
            answer["tag"] = tag;
        }
        Ok(answer.to_string())
    }

    /// Replaces what the client is kept told of.
    pub(super) fn watch(&mut self, id: ClientId, json: &str) -> Result<(), Rejection> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Asked {
            #[serde(default)]
            actions: Vec<Actions>,
            #[serde(default)]
            views: Vec<String>,
        }

        self.asker(id)?;
        let Asked { actions, views } = read(json)?;
        check_length(actions.len().max(views.len()))?;
        views.iter().try_for_each(|name| self.check_view(name))?;
        let filters = actions.iter().map(Actions::filter).collect::<Result<_, _>>()?;
        let watch = Watch {
            filters,
            sent: 0,
            views: views.into_iter().map(|name| (name, 0)).collect(),
            is_due: true,
        };
        self.clients.with(id, |client| feed(client).watch = Some(watch));
        self.refresh_watch(id);
        Ok(())
    }

    /// Sends whatever has changed of that, if it is due.
    pub(super) fn refresh_watch(&mut self, id: ClientId) {
        let Some((client, player)) = self.clients.playing(id) else { return };
        let Some(mut watch) = feed(client).watch.take_if(|watch| watch.is_due) else { return };
        let mut packages = Vec::new();
        if !watch.filters.is_empty() {
            let json = self.actions(player, &watch.filters).to_string();
            packages.extend(is_news(&mut watch.sent, &json).then_some(("Mud.Offers", json)));
        }
        for (name, sent) in &mut watch.views {
            let view =
                self.view(player, name, None).unwrap_or_else(|_| json!({ "name": name, "data": null }));
            let json = view.to_string();
            packages.extend(is_news(sent, &json).then_some((Question::View.package(), json)));
        }
        self.clients.with(id, |client| {
            feed(client).watch = Some(Watch { is_due: false, ..watch });
            packages.iter().for_each(|(package, json)| client.data(package, json));
        });
    }

    fn asker(&mut self, id: ClientId) -> Result<Entity, Rejection> {
        let player = self.clients.playing(id).map(|(_, player)| player);
        player.ok_or_else(|| Rejection::new("login", "this request needs a login"))
    }

    fn actions(&mut self, player: Entity, filters: &[Filter]) -> Json {
        let (mut actions, mut names, mut is_cut_short) = (Vec::new(), BTreeMap::new(), false);
        for filter in filters {
            let (choices, is_cut) = self.host.choices(player, filter, MOST_ACTIONS - actions.len());
            is_cut_short |= is_cut;
            for Choice { offer, line, things, .. } in choices {
                let ids: Vec<_> = things.iter().map(|(thing, _)| thing.id()).collect();
                names.extend(
                    things.into_iter().map(|(thing, name)| (thing.id(), printable(&name).into_owned())),
                );
                let (verb, group) = (offer.action.name(), offer.group.as_str());
                actions.push(json!({ "label": offer.label, "line": line, "verb": verb, "group": group, "things": ids }));
            }
        }
        json!({ "actions": actions, "names": names, "cut": is_cut_short })
    }

    fn check_view(&self, name: &str) -> Result<(), Rejection> {
        let views = || self.host.world().rules().views();
        let unknown = || {
            format!(
                "there is no view {:?}, only {}",
                format!("{name:.60}"),
                Vec::from_iter(views()).join(", ")
            )
        };
        views().any(|known| known == name).then_some(()).ok_or_else(|| Rejection::new("bad_field", unknown()))
    }

    fn view(&mut self, player: Entity, name: &str, about: Option<Entity>) -> Result<Json, Rejection> {
        self.check_view(name)?;
        let data = match self.host.view(player, name, about) {
            Ok(data) => json!(data.as_json()),
            Err(Halt::Stopped) => Json::Null,
            Err(Halt::Refused(why)) => return Err(Rejection::new("refused", why)),
            Err(Halt::Fault(fault)) => {
                self.clients.send(mud_core::Output::Fault(&fault));
                return Err(Rejection::new("fault", self.host.world().rules().message("engine.fault")));
            }
        };
        Ok(json!({ "name": name, "data": data }))
    }
}
