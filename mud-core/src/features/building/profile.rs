//! `profile`: which of a world's functions take the most steps.

use crate::rules::Code;
use crate::text::columns;
use crate::{Act, Message, Outcome};

const PROFILE_ROWS: usize = 15;

/// Starts counting, or shows the counts and stops.
pub(super) fn profile(act: &mut Act<'_>) -> Outcome {
    let probe = act.probe.get_or_insert_default();
    probe.is_kept = !probe.is_kept;
    let calls = std::mem::take(&mut probe.calls);
    if probe.is_kept {
        return act.reply(Message::key("build_profile.started"));
    }
    act.probe.take_if(|probe| probe.trace.is_none());
    let rules = act.rules().clone();
    let scripts = rules.code().into_iter().filter(|code| code.function.origin().is_some());
    let mut counted: Vec<_> =
        scripts.filter_map(|code| Some((*calls.get(&code.function.address())?, code))).collect();
    counted.sort_by_key(|&((_, steps), _)| std::cmp::Reverse(steps));
    let heading = rules.message("build_profile.heading").split('|').map(String::from).collect();
    let row = |((calls, steps), code): ((u64, u64), Code<'_>)| {
        vec![steps.to_string(), calls.to_string(), code.label, code.origin.to_string()]
    };
    let rows: Vec<Vec<_>> =
        [heading].into_iter().chain(counted.into_iter().take(PROFILE_ROWS).map(row)).collect();
    act.reply(Message::plain(&columns(&rows)))
}
