//! Prints the times, and judges their growth.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;

use mud_benches::server::Result;

/// How much more than its job a time may grow, for caches, sorting and noise.
const SLACK: f64 = 2.0;

/// What grows in a case, and what that should cost.
#[derive(Deserialize)]
#[serde(default)]
pub struct Scale {
    /// What the sizes count.
    pub of: String,
    /// Small, usual, and ten times the usual.
    pub sizes: [usize; 3],
    /// The job grows with the size. If not, neither should the time.
    pub linear: bool,
}

impl Default for Scale {
    fn default() -> Self {
        Self::flat("rooms elsewhere", [10, 500, 5000])
    }
}

impl Scale {
    pub fn flat(of: &str, sizes: [usize; 3]) -> Self {
        Self { of: of.into(), sizes, linear: false }
    }

    pub fn linear(of: &str, sizes: [usize; 3]) -> Self {
        Self { linear: true, ..Self::flat(of, sizes) }
    }
}

#[derive(Default)]
pub struct Table {
    too_steep: Vec<String>,
    failures: usize,
    /// For each interface, its time over telnet's in each case, at the usual size.
    over_telnet: BTreeMap<String, Vec<f64>>,
}

impl Table {
    /// `time` gives the time of each interface at a size.
    pub fn add(
        &mut self,
        name: &str,
        scale: &Scale,
        time: impl Fn(usize) -> Result<Vec<(String, Duration)>>,
    ) {
        let rows: Vec<_> = match scale.sizes.into_iter().map(time).collect() {
            Ok(rows) => rows,
            Err(error) => {
                self.failures += 1;
                return println!("{name} FAILED: {error}\n");
            }
        };
        if rows[0].is_empty() {
            return;
        }
        let (usual, large, job) = (&rows[1], &rows[2], if scale.linear { 10.0 } else { 1.0 });
        print_row(&format!("{name}, µs"), usual.iter().map(|(interface, _)| interface.clone()));
        for (size, row) in scale.sizes.iter().zip(&rows) {
            print_row(&format!("  {size} {}", scale.of), row.iter().map(|&(_, time)| microseconds(time)));
        }
        let growths = usual.iter().zip(large).map(|((interface, usual), (_, large))| {
            let growth = large.div_duration_f64(*usual);
            let is_too_steep = growth > job * SLACK;
            self.too_steep.extend(is_too_steep.then(|| format!("{name}, {interface}: ×{growth:.1}")));
            format!("{}×{growth:.1}", if is_too_steep { "!" } else { "" })
        });
        print_row(&format!("  growth, for a job of ×{job}"), growths);
        println!();
        if let Some((_, telnet)) = usual.iter().find(|(interface, _)| interface == "telnet") {
            for (interface, time) in usual {
                self.over_telnet.entry(interface.clone()).or_default().push(time.div_duration_f64(*telnet));
            }
        }
    }

    pub fn finish(self) -> Result<()> {
        for (interface, mut ratios) in self.over_telnet {
            ratios.sort_by(f64::total_cmp);
            let (median, most) = (ratios[ratios.len() / 2], ratios[ratios.len() - 1]);
            println!(
                "{interface} over telnet in {} cases: median ×{median:.2}, most ×{most:.1}",
                ratios.len()
            );
        }
        println!("Growing faster than their job: {}", self.too_steep.len());
        self.too_steep.iter().for_each(|line| println!("  {line}"));
        if self.failures == 0 { Ok(()) } else { Err(format!("{} cases failed", self.failures).into()) }
    }
}

fn print_row(label: &str, cells: impl Iterator<Item = String>) {
    println!("{label:<42}{}", cells.map(|cell| format!("{cell:>10}")).collect::<String>());
}

fn microseconds(time: Duration) -> String {
    let time = time.as_secs_f64() * 1e6;
    format!("{time:.*}", if time < 1.0 { 3 } else { usize::from(time < 100.0) })
}
