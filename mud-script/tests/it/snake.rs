//! The snake duel, against a second reading of its rules.

use std::collections::VecDeque;

use mud_core::bots::{Answer, Job};
use mud_core::{Engine, Output, Value};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

const PIT: &str = r#"
local matchmaking = use "matchmaking"
use "snake"
room "pit" {
  begin = function() return matchmaking.begin({ label = "a", source = "" }, { label = "b", source = "" }).number end,
  result = function(_, number) return matchmaking.played(number) end,
}
"#;

type Cell = (i64, i64);

const STARTS: [Cell; 2] = [(11, 1), (1, 12)];

fn beside((row, column): Cell, way: usize) -> Cell {
    (row + [-1, 0, 1, 0][way], column + [0, 1, 0, -1][way])
}

fn is_wall(map: &str, (row, column): Cell) -> bool {
    map.as_bytes()[(row * 14 + column) as usize] == b'1'
}

fn check_map(map: &str, walls: &Value) {
    assert_eq!((map.len(), map.matches('1').count()), (13 * 14, 50 + 36));
    assert!(map.chars().eq(map.chars().rev()));
    for (row, column) in (0..13).flat_map(|row| (0..14).map(move |column| (row, column))) {
        assert_eq!(walls.at(&[row.into(), column.into()]).is_true(), is_wall(map, (row, column)));
        assert!(is_wall(map, (row, column)) || row % 12 != 0 && column % 13 != 0);
    }
    let (mut reached, mut index) = (vec![STARTS[0]], 0);
    while let Some(&cell) = reached.get(index) {
        let new = (0..4)
            .map(|way| beside(cell, way))
            .filter(|&cell| !is_wall(map, cell) && !reached.contains(&cell));
        reached.extend(new.collect::<Vec<_>>());
        index += 1;
    }
    assert!(reached.contains(&STARTS[1]));
}

fn cells(body: &Value) -> VecDeque<Cell> {
    let number = |cell: &Value, name: &str| cell.at(&[name.into()]).as_int().unwrap();
    body.as_table().unwrap().values().map(|cell| (number(cell, "row"), number(cell, "col"))).collect()
}

#[test]
fn random_games_end_as_the_rules_say_and_each_view_is_right() {
    let mut engine = Engine::new(crate::source(PIT).load().unwrap(), 5).unwrap();
    engine.set_watchdog(None);
    let (mut dice, mut longest, mut endings) = (Pcg64Mcg::seed_from_u64(1), 0, String::new());
    for game in 0..300 {
        let number = engine.transact(|game| game.call(game.start(), "begin", &[])).unwrap();
        let (mut bodies, mut moves) =
            (STARTS.map(|start| VecDeque::from([start])), [String::new(), String::new()]);
        for step in 1.. {
            let job = |output| if let Output::Job(job) = output { Some(job.clone()) } else { None };
            let jobs: [Job; 2] = engine.output().filter_map(job).collect::<Vec<_>>().try_into().unwrap();
            let seen = |side: usize, name: &str| jobs[side].input.at(&[name.into()]);
            let map = &seen(0, "input").as_str().unwrap()[..182];
            if step == 1 {
                check_map(map, seen(1, "walls"));
            }
            for (me, them) in [(0, 1), (1, 0)] {
                let words = |side: usize| format!("{}#{}#({})", STARTS[side].0, STARTS[side].1, moves[side]);
                assert_eq!(
                    seen(me, "input").as_str().unwrap(),
                    format!("{map}#{}#{}#", words(me), words(them))
                );
                assert_eq!(
                    [cells(seen(me, "me")), cells(seen(me, "them"))],
                    [bodies[me].clone(), bodies[them].clone()]
                );
            }

            let heads = bodies.each_ref().map(|body| body[0]);
            if step > 10 && step % 3 != 1 {
                bodies.iter_mut().for_each(|body| body.truncate(body.len() - 1));
            }
            let is_free = |cell| !is_wall(map, cell) && bodies.iter().all(|body| !body.contains(&cell));
            // In every other game they make for each other, so that heads meet.
            let ways = [0, 1].map(|side| {
                let (row, column) = heads[1 - side];
                let cost = |&way: &usize| {
                    let to = beside(heads[side], way);
                    i64::from(!is_free(to)) * 100
                        + (to.0 - row).abs()
                        + (to.1 - column).abs()
                        + dice.random_range(0..[4, 70][game % 2])
                };
                (0..4).min_by_key(cost).unwrap()
            });
            let heads = [0, 1].map(|side| beside(heads[side], ways[side]));
            let lost = heads.map(|head| !is_free(head) || heads[0] == heads[1]);
            for side in 0..2 {
                bodies[side].push_front(heads[side]);
                moves[side] += &ways[side].to_string();
                let answer = Answer { value: Value::Int(ways[side] as i64), memory: Value::Nil };
                engine.judge(&jobs[side].verdict(Ok(answer), String::new()));
            }

            let winner = match lost {
                [false, false] => continue,
                [true, true] => "draw",
                [true, false] => "b",
                [false, true] => "a",
            };
            let played = engine.transact(|game| game.call(game.start(), "result", &[number])).unwrap();
            assert_eq!(
                [played.at(&["winner".into()]), played.at(&["turns".into()])],
                [&winner.into(), &Value::Int(step)]
            );
            endings += played.at(&["reason".into()]).as_str().unwrap();
            longest = longest.max(step);
            break;
        }
    }
    assert!(
        longest > 25 && ["a wall", "a body", "other head"].iter().all(|ending| endings.contains(ending)),
        "{longest}"
    );
}
