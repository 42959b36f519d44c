//! Puts the rules together from all that the builder has collected.

use super::Declared;
use crate::base::{Function, Origin, Str};
use crate::rules::{
    ANY, CommandRegistry, Directions, Help, Phase, Problem, Problems, Requests, Rules, Trigger, link,
};
use crate::text::{Catalogue, Lexicon};

impl Declared {
    pub(super) fn assemble(mut self, mut rules: Rules, problems: &mut Problems) -> Option<Rules> {
        self.fill_catalogue(&mut rules.catalogue, problems);
        (rules.directions, rules.lexicon) =
            (Directions::new(&rules.catalogue), Lexicon::new(&rules.catalogue));
        for (registry, command) in &rules.extensions.command_makers {
            let entries = self.shapes.entries.values().filter(|entry| entry.registry == *registry);
            self.commands
                .extend(entries.filter_map(|entry| command(entry).map_err(|why| problems.push(why)).ok()));
        }
        rules.commands = CommandRegistry::new(self.commands, &rules.catalogue, problems);
        for (slot, supplier, origin) in self.candidates {
            if let Err(why) = rules.commands.add_source(&slot, supplier, &origin) {
                problems.add(why, &origin, &slot);
            }
        }
        add_global_hooks(self.hooks, &mut rules.commands, problems);
        rules.migrations.sort_by_key(|&(number, ..)| number);
        for pair in rules.migrations.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            let message = format!("migration {} is already declared at {}", pair[0].0, pair[0].2);
            problems.add(message, &pair[1].2, "");
        }
        rules.help = Help::new(self.help, problems);

        link::link(&mut rules, self.definitions, &self.files, &self.shapes, problems)?;
        rules.commands.find_owners(&rules.ids, &rules.defs, problems);
        rules.requests = Requests::link(self.requests, problems);
        rules.shaped = self.shapes.fields.into_keys().collect();
        rules.shaped.sort_unstable();
        rules.entry_origins =
            self.shapes.entries.into_iter().map(|(key, entry)| (key, entry.origin)).collect();
        if rules.name.is_empty() {
            rules.name = rules.id.clone();
        }
        Some(rules)
    }

    fn fill_catalogue(&mut self, catalogue: &mut Catalogue, problems: &mut Problems) {
        self.supplements.sort_by_key(|(language, _)| language != "en");
        for (language, toml) in self.supplements.drain(..) {
            if let Err(why) = catalogue.supplement(&language, toml) {
                problems.push(Problem::new(why, None));
            }
        }
        for (key, template, origin) in self.messages.drain(..) {
            if !self.denies_unknown_messages && catalogue.is_foreign(&key) {
                continue;
            }
            if let Err(why) = catalogue.reword(&key, &template) {
                problems.add(why, &origin, key.rsplit('.').next().unwrap_or(&key));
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
                if id != ANY
                    && phase != Phase::After
                    && !hook.origin().is_some_and(|origin| origin.is_module())
                {
                    commands.verbs[id].has_global_hook = true;
                }
                let verbs = commands
                    .verbs
                    .iter_mut()
                    .enumerate()
                    .filter(|(other, verb)| id == *other || id == ANY && !verb.is_a_display());
                verbs.for_each(|(_, verb)| verb.global_hooks.push((phase, hook.clone())));
                continue;
            }
            Ok(_) => "a hook for a slot or a witness belongs on a definition".into(),
            Err(why) => why,
        };
        problems.add(why, &origin, &action);
    }
}
