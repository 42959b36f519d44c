//! Plays tunes as square waves.

use std::num::NonZero;

use platformer::Tune;
use rodio::buffer::SamplesBuffer;
use rodio::{DeviceSinkBuilder, MixerDeviceSink};

const RATE: NonZero<u32> = NonZero::new(44_100).unwrap();
const VOLUME: f32 = 0.08;

/// Without a sound device, it is silent.
pub struct Speaker(Option<MixerDeviceSink>);

impl Speaker {
    pub fn open() -> Self {
        let mut sink =
            DeviceSinkBuilder::open_default_sink().inspect_err(|why| eprintln!("No sound: {why}")).ok();
        sink.iter_mut().for_each(|sink| sink.log_on_drop(false));
        Self(sink)
    }

    pub fn play(&self, tune: &Tune) {
        if let Some(sink) = &self.0 {
            sink.mixer().add(SamplesBuffer::new(NonZero::<u16>::MIN, RATE, samples(tune)));
        }
    }
}

fn samples(tune: &Tune) -> Vec<f32> {
    let rate = RATE.get() as f32;
    let length = (tune.beat * rate) as u32;
    let note = |midi: &f32| {
        let pitch = 440.0 * ((midi - 69.0) / 12.0).exp2();
        (0..length).map(move |sample| {
            let wave = if (sample as f32 * pitch / rate).fract() < 0.5 { VOLUME } else { -VOLUME };
            wave * (1.0 - sample as f32 / length as f32).sqrt()
        })
    };
    tune.notes.iter().flat_map(note).collect()
}
