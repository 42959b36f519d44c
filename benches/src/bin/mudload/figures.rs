//! What is measured.

use std::fs;

use mud_benches::server::Result;

/// Microseconds per clock tick in /proc (USER_HZ is 100).
const TICK_US: u64 = 10_000;

/// Latencies in microseconds, in buckets less than 1% wide.
#[derive(Default)]
pub struct Histogram {
    buckets: Vec<u64>,
    pub count: u64,
    pub max: u64,
}

impl Histogram {
    pub fn record(&mut self, us: u64) {
        let shift = (us | 128).ilog2() - 7;
        let index = shift as usize * 128 + (us >> shift) as usize;
        if index >= self.buckets.len() {
            self.buckets.resize(index + 1, 0);
        }
        self.buckets[index] += 1;
        self.count += 1;
        self.max = self.max.max(us);
    }

    pub fn percentile(&self, percent: u64) -> u64 {
        let rank = (self.count * percent).div_ceil(100);
        let mut seen = 0;
        let index = self.buckets.iter().position(|count| {
            seen += count;
            seen >= rank
        });
        let index = index.unwrap_or(0) as u64;
        let shift = (index / 128).saturating_sub(1);
        (index - shift * 128) << shift
    }
}

/// CPU time (all threads) and resident memory, summed over some processes.
#[derive(Default)]
pub struct Usage {
    pub user_us: u64,
    pub sys_us: u64,
    pub rss_kib: u64,
}

impl Usage {
    pub fn read(pids: &[u32]) -> Result<Self> {
        let mut usage = Self::default();
        for pid in pids {
            let read = |file| {
                let path = format!("/proc/{pid}/{file}");
                fs::read_to_string(&path).map_err(|error| format!("{path}: {error}"))
            };
            let field = |text: Option<&str>, index| -> Result<u64> {
                let word = text.and_then(|text| text.split_whitespace().nth(index));
                Ok(word.ok_or(format!("no usage for pid {pid}"))?.parse()?)
            };
            let (stat, status) = (read("stat")?, read("status")?);
            // The command name, in parentheses, may itself contain spaces.
            let after_name = stat.rsplit(')').next();
            usage.user_us += field(after_name, 11)? * TICK_US;
            usage.sys_us += field(after_name, 12)? * TICK_US;
            usage.rss_kib += field(status.split("VmRSS:").nth(1), 0)?;
        }
        Ok(usage)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_within_one_percent() {
        let mut latency = Histogram::default();
        (1..=100_000).for_each(|us| latency.record(us));
        assert!((49_500..=50_000).contains(&latency.percentile(50)));
        assert!((98_010..=99_000).contains(&latency.percentile(99)));
    }
}
