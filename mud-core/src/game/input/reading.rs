//! Runs the parser, and fetches the candidates that it asks for.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::{Entity, Halt, Line, Str};
use crate::game::Game;
use crate::parse::{Chosen, Failure, Parser, Reading, Supplied, Supply};
use crate::rules::CommandId;

/// A candidate, as "Which do you mean" shows it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Named {
    pub handle: Entity,
    pub name: Str,
    pub note: Option<Str>,
    /// Its aliases and adjectives.
    pub words: Vec<Str>,
}

impl From<&Chosen> for Named {
    fn from(Chosen { handle, candidate, .. }: &Chosen) -> Self {
        let words = [&candidate.aliases[..], &candidate.adjectives, candidate.note.as_slice()].concat();
        Self { handle: *handle, name: candidate.name.clone(), note: candidate.note.clone(), words }
    }
}

impl Game {
    #[inline]
    pub(crate) fn read_line(
        &mut self,
        actor: Entity,
        line: &Line<'_>,
        picks: &[Entity],
        effort: &mut usize,
    ) -> Result<Reading, Failure> {
        self.read_by(actor, line, picks, effort, |parser| parser.parse())
    }

    #[inline]
    pub(crate) fn read_by(
        &mut self,
        actor: Entity,
        line: &Line<'_>,
        picks: &[Entity],
        effort: &mut usize,
        parse: impl Fn(&mut Parser<'_>) -> Result<Reading, Failure>,
    ) -> Result<Reading, Failure> {
        let (world, supply) = (&self.world, Supply::default());
        let memory = &self.memories.of(world, actor).pronouns;
        let mut parser = Parser { world, actor, line, memory, picks, effort, supply };
        let parsed = parse(&mut parser);
        let is_sure = parsed.as_ref().is_ok_and(|reading| reading.is_sure);
        if parser.supply.wanted.iter().all(|&(_, is_closed)| is_sure && !is_closed) {
            return parsed;
        }
        let (wanted, memory) = (parser.supply.wanted, &memory.clone());
        match &self.gather(actor, &wanted)[..] {
            [] => parsed,
            all => parse(&mut Parser {
                world: self,
                actor,
                line,
                memory,
                picks,
                effort,
                supply: Supply::of(all),
            }),
        }
    }

    fn gather(&mut self, actor: Entity, wanted: &[(CommandId, bool)]) -> Vec<Supplied> {
        let (rules, mut all) = (Arc::clone(&self.rules), Vec::new());
        for &(command, is_closed) in wanted {
            for source in
                rules.commands.verbs[command].sources.iter().filter(|source| source.is_open != is_closed)
            {
                match self.supply(actor, &source.supplier) {
                    Ok(some) => all.extend(
                        some.into_iter().map(|one| Supplied::new(self, command, source.slot.clone(), one)),
                    ),
                    // Where only a candidate will do, the action asks again, and fails in the usual way.
                    Err(Halt::Fault(fault)) if source.is_open => {
                        self.outbox.begin();
                        self.report(fault);
                    }
                    Err(_) => {}
                }
            }
        }
        all
    }
}
