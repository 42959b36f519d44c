//! Bodies without a connection: the grace after a dropped link, and the tokens by which a browser comes back.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use mud_core::{Entity, Str};
use mud_host::Step;

use crate::{Result, Server};

/// How long after its link has dropped a token still works.
const TOKEN_LIFE: Duration = Duration::from_secs(24 * 60 * 60);

struct Token {
    secret: u128,
    name: Str,
    dropped: Option<Instant>,
}

#[derive(Default)]
pub struct Presence {
    /// When each body without a connection leaves.
    leaving: HashMap<Entity, Instant>,
    /// The same, in order.
    order: BTreeSet<(Instant, Entity)>,
    tokens: HashMap<Entity, Token>,
}

impl Presence {
    pub fn next_deadline(&self) -> Option<Instant> {
        self.order.first().map(|&(deadline, _)| deadline)
    }

    /// Records a login, which ends the player's grace and any earlier token.
    pub fn returned(&mut self, player: Entity) {
        self.end_grace(player);
        self.revoke_token(player);
    }

    fn end_grace(&mut self, player: Entity) {
        if let Some(deadline) = self.leaving.remove(&player) {
            self.order.remove(&(deadline, player));
        }
    }

    pub fn revoke_token(&mut self, player: Entity) {
        self.tokens.remove(&player);
    }

    pub fn issue_token(&mut self, player: Entity, name: Str) -> Option<String> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).ok()?;
        let secret = u128::from_le_bytes(bytes);
        self.tokens.insert(player, Token { secret, name, dropped: None });
        Some(format!("{}-{secret:x}", player.id()))
    }

    /// The player whom a token stands for, and the name that they log in under.
    pub fn redeem(&self, token: &str) -> Option<(Entity, Str)> {
        let (id, secret) = token.split_once('-')?;
        let player = Entity::from_id(id.parse().ok()?)?;
        let known = self.tokens.get(&player)?;
        let is_fresh = known.dropped.is_none_or(|dropped| dropped.elapsed() < TOKEN_LIFE);
        (is_fresh && u128::from_str_radix(secret, 16) == Ok(known.secret))
            .then(|| (player, known.name.clone()))
    }
}

impl Server {
    /// Starts the grace of each player whose link has gone, or takes them out.
    pub(crate) fn handle_dropped(&mut self) -> Result<()> {
        while let Some((player, name)) = self.clients.dropped.pop() {
            if self.clients.of(player).is_some() {
                continue;
            }
            if self.host.world().holder(player).is_none() {
                tracing::info!(%name, "Left");
                self.presence.revoke_token(player);
                continue;
            }
            tracing::info!(%name, "Lost the link");
            let now = Instant::now();
            let token = self.presence.tokens.get_mut(&player).map(|token| token.dropped = Some(now));
            // A guest without a token could not show that the body was theirs.
            if self.settings.grace_seconds > 0 && (token.is_some() || self.accounts.get(&name).is_some()) {
                let deadline = now + Duration::from_secs(self.settings.grace_seconds.into());
                self.presence.leaving.insert(player, deadline);
                self.presence.order.insert((deadline, player));
                self.apply(Step::LoseLink(player))?;
            } else {
                self.remove_player(player)?;
            }
        }
        Ok(())
    }

    pub(crate) fn end_graces(&mut self) -> Result<()> {
        // Bodies without a connection are limited as connections are.
        while let Some(&(deadline, player)) = self.presence.order.first()
            && (deadline <= self.now || self.presence.order.len() > self.settings.max_connections.size())
        {
            self.remove_player(player)?;
        }
        Ok(())
    }

    pub(crate) fn remove_player(&mut self, player: Entity) -> Result<()> {
        self.presence.end_grace(player);
        if self.host.world().holder(player).is_some() {
            self.apply(Step::Disconnect(player))?;
        }
        if !self.host.world().exists(player) {
            self.presence.revoke_token(player);
        }
        Ok(())
    }
}
