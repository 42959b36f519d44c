//! The steps that each client takes.

use mud_benches::server::Result;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    #[serde(default)]
    pub login: Vec<Step>,
    pub cycle: Vec<Step>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    /// A step without a line to send only waits, for a greeting for example.
    pub send: Option<String>,
    /// Sends it as a frame with this id.
    pub frame: Option<u32>,
    pub expect: String,
    /// The digits that follow what is expected fill `{kept}` in the later steps.
    #[serde(default)]
    pub keep: bool,
}

impl Profile {
    pub fn parse(text: &str) -> Result<Self> {
        let profile: Self = toml::from_str(text)?;
        let mut steps = profile.login.iter().chain(&profile.cycle);
        if steps.any(|step| step.expect.is_empty()) {
            return Err("every step needs a non-empty `expect`".into());
        }
        if profile.cycle.is_empty() || profile.cycle.iter().any(|step| step.send.is_none()) {
            return Err("`cycle` needs at least one step, and each needs a `send`".into());
        }
        Ok(profile)
    }

    /// The login steps and then the cycle, filled in for client `n`.
    pub fn script(&self, n: usize) -> Vec<Step> {
        let (number, name) = (n.to_string(), name(n));
        let fill = |text: &str| text.replace("{n}", &number).replace("{name}", &name);
        let steps = self.login.iter().chain(&self.cycle);
        steps
            .map(|step| Step { send: step.send.as_deref().map(fill), expect: fill(&step.expect), ..*step })
            .collect()
    }
}

/// Botaaaa, Botaaab, ...: the width is fixed so that no name is a prefix of another.
fn name(n: usize) -> String {
    let letter = |place| char::from(b'a' + (n / 26usize.pow(place) % 26) as u8);
    "Bot".chars().chain((0..4).rev().map(letter)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn placeholders_are_filled() {
        let profile = Profile::parse(r#"cycle = [{ send = "{name} {n}", expect = "x" }]"#);
        let script = profile.unwrap().script(27);
        assert_eq!(script[0].send.as_deref(), Some("Botaabb 27"));
    }

    #[test]
    fn steps_that_prove_nothing_are_refused() {
        assert!(Profile::parse("cycle = []").is_err());
        assert!(Profile::parse(r#"cycle = [{ send = "look", expect = "" }]"#).is_err());
        assert!(Profile::parse(r#"cycle = [{ expect = "x" }]"#).is_err());
    }
}
