//! Checks a save record by record, since loading it would quietly rehouse whatever had lost its place.

use std::collections::BTreeMap;
use std::path::Path;

use mud_core::Value;
use mud_core::save::SaveFile;
use serde::Deserialize;
use serde::de::IgnoredAny;

use mud_benches::server::Result;

const TOKENS_EACH: i64 = 2;

#[derive(Deserialize)]
struct Snapshot {
    records: BTreeMap<u64, Record>,
}

#[derive(Deserialize)]
struct Record {
    definition: String,
    place: Place,
    props: Vec<(String, Value)>,
    timers: Vec<IgnoredAny>,
}

#[derive(Deserialize)]
struct Place {
    holder: Option<u64>,
}

pub struct Census {
    pub entities: usize,
    pub corpses: usize,
    pub timers: usize,
}

pub fn audit(save: &Path, players: usize) -> Result<Census> {
    let saved = SaveFile::read(save)?;
    let Snapshot { records } = serde_json::from_slice(&serde_json::to_vec(&saved.snapshot)?)?;
    let all = |definition| records.values().filter(move |record| record.definition == definition);
    if [saved.host_rows.len(), all("player").count()] != [players; 2] {
        return Err(
            format!("{} accounts have {} players", saved.host_rows.len(), all("player").count()).into()
        );
    }
    for (id, record) in &records {
        if !is_housed(record, &records) {
            return Err(format!("#{id}, a {}, is nowhere", record.definition).into());
        }
    }
    let serial = |token: &Record| token.props.iter().find(|(name, _)| name == "serial")?.1.as_int();
    let mut serials: Vec<_> = all("token").map(serial).collect();
    serials.sort();
    if !serials.iter().copied().eq((1..=players as i64 * TOKENS_EACH).map(Some)) {
        return Err(format!("tokens were lost or doubled: there are {}", serials.len()).into());
    }
    let timers = records.values().map(|record| record.timers.len()).sum();
    Ok(Census { entities: records.len(), corpses: all("corpse").count(), timers })
}

/// Whether its holders lead, without a gap or a ring, to something that needs none.
fn is_housed<'a>(mut record: &'a Record, records: &'a BTreeMap<u64, Record>) -> bool {
    for _ in 0..records.len() {
        match record.place.holder.map(|holder| records.get(&holder)) {
            Some(Some(holder)) => record = holder,
            Some(None) => return false,
            None => {
                let is_top = |part| record.definition.contains(part);
                return [":room_", ":door_", "player", "backstage", "$"].into_iter().any(is_top);
            }
        }
    }
    false
}
