//! A game that calls the engine on every frame pays no allocation for it.

use std::time::Duration;

use mud_core::Engine;
use mud_script::Source;

#[test]
fn an_advance_with_nothing_due_allocates_nothing() {
    let harbour =
        Source::new("harbour").with("harbour.lua", include_str!("../../examples/harbour/harbour.lua"));
    let mut engine = Engine::new(harbour.load().unwrap(), 0).unwrap();
    engine.connect("Alice").unwrap();
    assert!(engine.next_deadline().is_some());
    let idle = || (0..1000).for_each(|_| engine.advance(Duration::from_nanos(1)));
    assert_eq!(allocation_counter::measure(idle).count_total, 0);
}
