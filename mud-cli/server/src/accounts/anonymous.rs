//! Limits how fast the requests of those with no account add to the world, by their address.

use std::net::IpAddr;
use std::time::{Duration, Instant};

use mud_core::internal::{Allowance, Growth};

use crate::net::network_of;
use crate::settings::{Limit, Settings};
use crate::throttle::Throttle;

const HOUR: Duration = Duration::from_secs(3600);

#[derive(Default)]
pub struct Anonymous {
    spawned: Throttle<IpAddr>,
    stored: Throttle<IpAddr>,
}

/// Lifting the rate of commands lifts these rates too.
fn hourly(limit: Limit, settings: &Settings) -> Option<u32> {
    settings.commands_per_second.get().and(limit.get())
}

impl Anonymous {
    #[inline]
    pub fn allowance(&self, address: IpAddr, settings: &Settings, now: Instant) -> Allowance {
        let allows = |throttle: &Throttle<IpAddr>, limit| {
            hourly(limit, settings)
                .is_none_or(|most| throttle.allows(&network_of(address), HOUR / most, most, now))
        };
        Allowance {
            may_spawn: allows(&self.spawned, settings.anonymous_spawns_per_hour),
            may_store: allows(&self.stored, settings.anonymous_bytes_per_hour),
            entities: settings.anonymous_entities.get(),
        }
    }

    #[inline]
    pub fn charge(&mut self, address: IpAddr, growth: Growth, settings: &Settings, now: Instant) {
        for (throttle, limit, amount) in [
            (&mut self.spawned, settings.anonymous_spawns_per_hour, growth.entities),
            (&mut self.stored, settings.anonymous_bytes_per_hour, growth.bytes),
        ] {
            let Some(most) = hourly(limit, settings).filter(|_| amount != 0) else { continue };
            let cost = HOUR / most * u32::try_from(amount.unsigned_abs()).unwrap_or(u32::MAX);
            match amount > 0 {
                true => throttle.charge(network_of(address), cost, now),
                false => throttle.refund(&network_of(address), cost, now),
            }
        }
    }
}
