//! Puts the rules together from all that the builder has collected.

use super::RulesBuilder;
use crate::base::{Function, Origin, Str};
use crate::rules::{
    ANY, CommandRegistry, Directions, Help, Phase, Problem, Problems, Requests, Rules, Trigger, link,
};
use crate::text::Lexicon;

impl RulesBuilder {
    pub(super) fn assemble(mut self, problems: &mut Problems) -> Option<Rules> {
        self.word_catalogue(problems);
        let catalogue = self.catalogue;
        let directions = Directions::new(&catalogue);
        for (registry, command) in &self.extensions.command_makers {
            let entries = self.shapes.entries.values().filter(|entry| entry.registry == *registry);
            self.commands.extend(
                entries.filter_map(|entry| command(entry).map_err(|problem| problems.push(problem)).ok()),
            );
        }
        let mut commands = CommandRegistry::new(self.commands, &catalogue, problems);
        add_global_hooks(self.hooks, &mut commands, problems);
        self.migrations.sort_by_key(|&(number, ..)| number);
        for pair in self.migrations.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            let message = format!("migration {} is already declared at {}", pair[0].0, pair[0].2);
            problems.push(Problem::new(message, Some(pair[1].2.clone())));
        }
        let help = Help::new(self.help, problems);
        let grids = link::draft_grids(&mut self.definitions, &self.files, problems);
        let linked = link::link(
            self.definitions,
            grids,
            &mut commands,
            &directions,
            link::Known { columns: &self.columns, shapes: &self.shapes, fields: &self.fields },
            problems,
        )?;
        commands.find_owners(&linked.ids, problems);
        let mut happens = [false; 4];
        for hook in linked.defs.iter().flat_map(|def| &def.hooks) {
            if let Trigger::On(happening) = hook.trigger {
                happens[happening as usize] = true;
            }
        }
        let mut shaped = Vec::from_iter(self.shapes.fields.into_keys());
        shaped.sort_unstable();
        Some(Rules {
            shaped,
            fields: self.fields,
            registries: linked.registries,
            entry_origins: self.shapes.entries.into_iter().map(|(key, entry)| (key, entry.origin)).collect(),
            area_ids: Default::default(),

            labels: Default::default(),
            extended: linked.extended,
            happens,
            has_areas: linked.defs.iter().any(|def| def.id.contains(':')),
            name: self.name.unwrap_or_else(|| self.id.clone()),
            id: self.id,
            fingerprint: self.fingerprint,
            limits: self.limits,
            defs: linked.defs,
            ids: linked.ids,
            renamed: linked.renamed,
            start: linked.start,
            grids: linked.grids,
            commands,
            directions,
            lexicon: Lexicon::new(&catalogue),
            help,
            catalogue,
            theme: self.theme,
            events: self.events,
            requests: Requests::link(self.requests, problems),
            extensions: self.extensions,
            migrations: self
                .migrations
                .into_iter()
                .map(|(number, migration, _)| (number, migration))
                .collect(),
            columns: self.columns,
            watchdog: self.watchdog,
            log: self.log,
        })
    }

    fn word_catalogue(&mut self, problems: &mut Problems) {
        self.supplements.sort_by_key(|(language, _)| language != "en");
        for (language, toml) in self.supplements.drain(..) {
            if let Err(why) = self.catalogue.supplement(&language, &toml) {
                problems.push(Problem::new(why, None));
            }
        }
        for (key, template, origin) in self.messages.drain(..) {
            if !self.denies_unknown_messages && self.catalogue.is_foreign(&key) {
                continue;
            }
            if let Err(why) = self.catalogue.reword(&key, &template) {
                problems.push(Problem::new(why, Some(origin)).about(key.rsplit('.').next().unwrap_or(&key)));
            }
        }
    }
}

fn add_global_hooks(
    hooks: Vec<(Phase, Str, Function, Origin)>,
    commands: &mut CommandRegistry,
    problems: &mut Problems,
) {
    for (phase, action, hook, origin) in hooks {
        let why = match Trigger::action(phase, &action, commands) {
            Ok(Trigger::Action(_, id, None)) if phase != Phase::Witness => {
                let verbs =
                    commands.verbs.iter_mut().enumerate().filter(|&(other, _)| id == other || id == ANY);
                verbs.for_each(|(_, verb)| verb.global_hooks.push((phase, hook.clone())));
                continue;
            }
            Ok(_) => "a hook for a slot or a witness belongs on a definition".into(),
            Err(why) => why,
        };
        problems.push(Problem::new(why, Some(origin)).about(&action));
    }
}
