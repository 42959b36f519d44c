//! Turns, questions and the other parts of stories, from Rust.

use mud_core::input::{Answers, Lapse, Question};
use mud_core::script::Function;
use mud_core::{
    Action, Command, Definition, Delay, Engine, Entity, Event, Halt, Note, Output, Rules, Table, Value,
};

const YES_OR_NO: Answers<'_> = Answers::OneOf(&[("yes", "hear"), ("no", "hear")]);

struct Story {
    engine: Engine,
    player: Entity,
    owl: Entity,
}

impl Story {
    fn new() -> Self {
        let hear = Function::method(|game, owl, args| {
            let word = args.last().and_then(Value::as_str).unwrap_or("nothing");
            game.tell(game.room(owl).unwrap(), &*format!("Heard {word}."))?;
            Ok(Value::Nil)
        });
        let count = Function::method(|game, player, _| {
            let turns = game.get(player, "turns").as_int().unwrap_or(0);
            game.set(player, "turns", turns + 1)?;
            Ok(Value::Nil)
        });
        let translate =
            Function::method(|_, _, args| Ok((args[0] == "nord".into()).then_some("north").into()));
        let hall = Definition::room("hall").set("start", true);
        let rules = Rules::builder()
            .define(hall.computed_exit("north", |game, _, _| Ok(game.the("yard")?)))
            .define(Definition::room("yard"))
            .define(Definition::npc("owl").at("hall").set("hear", hear))
            .define(Definition::item("moon").at_each(["hall", "yard"]).set("desc", "Full."))
            .command(Command::new("hoot").pattern("hoot|whoo").hidden(true).perform(|act| {
                let verb = act.verb().unwrap_or("nothing".into());
                act.reply(&*format!("You typed {verb}."))
            }))
            .on(Event::Turn, count)
            .on(Event::Unknown, translate)
            .build()
            .unwrap();
        let mut engine = Engine::new(rules, 0).unwrap();
        let (player, owl) = (engine.connect("Ann").unwrap(), engine.world().the("owl").unwrap().unwrap());
        Self { engine, player, owl }
    }

    fn read(&mut self) -> String {
        let text = |output| {
            if let Output::Text { text, .. } = output { Some(text.as_str().to_owned()) } else { None }
        };
        self.engine.output().filter_map(text).collect::<Vec<_>>().join("\n")
    }

    fn send(&mut self, line: &str) -> String {
        self.read();
        self.engine.input(self.player, line).unwrap();
        self.read()
    }
}

#[test]
fn a_host_that_performs_actions_passes_turns_itself() {
    let mut story = Story::new();
    let (player, owl) = (story.player, story.owl);
    story.engine.transact(|game| Ok(game.once(owl, Delay::Turns(2), "hear#a", &["two".into()])?)).unwrap();
    assert_eq!(story.send("whoo"), "You typed whoo.");
    story.engine.perform(Action::new(player, "hoot")).unwrap();
    assert_eq!(story.read(), "You typed nothing.");
    assert_eq!((story.engine.world().turns_left(owl, "hear"), story.engine.next_deadline()), (Some(1), None));
    story.engine.pass_turn(player).unwrap();
    assert_eq!((&*story.read(), story.engine.world().get(player, "turns")), ("Heard two.", 2.into()));
    assert!(story.send("nord").starts_with("Yard"));
    assert_eq!(story.send("examine moon"), "Full.");
}

#[test]
fn a_host_cannot_act_past_a_modal_question() {
    let Story { mut engine, player, owl } = Story::new();
    engine.transact(|game| Ok(game.ask(owl, player, Question::new(YES_OR_NO).modal(true))?)).unwrap();
    assert!(matches!(engine.perform(Action::new(player, "hoot")), Err(Halt::Refused(_))));
    assert!(engine.transact(|game| Ok(game.withdraw(owl, player)?)).unwrap());
    engine.perform(Action::new(player, "hoot")).unwrap();
    let endless = Question::new(YES_OR_NO).modal(true).lapse(Lapse::Line);
    assert!(engine.transact(|game| Ok(game.ask(owl, player, endless)?)).is_err());
}

#[test]
fn a_question_as_the_first_saves_stored_it_is_still_open() {
    let mut story = Story::new();
    let answers = Table::from_iter([("yes", "hear"), ("no", "hear")]);
    for (takes, line, reply) in [(answers.into(), "n", "Heard no."), ("hear".into(), "north", "Heard north.")]
    {
        let (player, stored) = (story.player, Table::list([Value::from(story.owl), takes]));
        story
            .engine
            .transact(|game| Ok(game.set_note(player, Note::<Table>::new("$prompt"), stored)?))
            .unwrap();
        assert_eq!(story.send(line), reply);
    }
}

#[test]
fn a_player_has_only_so_many_questions() {
    let mut story = Story::new();
    let (player, owl) = (story.player, story.owl);
    for number in 0..100 {
        let word = format!("w{number}");
        story.engine.transact(|game| Ok(game.ask(owl, player, Answers::OneOf(&[(&word, "hear")]))?)).unwrap();
    }
    let answered = (0..100).filter(|number| story.send(&format!("w{number}")).starts_with("Heard")).count();
    assert_eq!(answered, 16);
}
