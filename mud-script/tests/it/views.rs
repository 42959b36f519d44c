//! What a player can see, as data.

use mud_core::{Engine, Entity, Halt, Rules, WorldEvent};
use serde_json::{Value, json};

use crate::{Play, assert_has, source};

impl Play {
    fn view(&mut self, name: &str, about: Option<Entity>) -> Value {
        let before = self.engine.snapshot();
        let view = self.engine.view(self.alice, name, about).unwrap();
        assert_eq!((self.engine.snapshot(), self.read()), (before, String::new()));
        serde_json::to_value(view.as_json()).unwrap()
    }
}

fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|one| one["name"].as_str().unwrap()).collect()
}

#[test]
fn rooms_and_things_are_as_the_viewer_perceives_them() {
    let mut play = Play::new(
        "room 'hall' { start = true, desc = 'Wide.', exits = { down = 'pit', up = { to = 'pit', hidden = true } } }
        room 'pit' { dark = true, desc = 'Deep.' } item 'bone' { at = 'pit' }
        container 'box' { at = 'hall', open = false, desc = function(self, viewer) return '{Self} is for ' .. viewer.name end }
        item 'gem' { at = 'box' } item 'key' { at = 'hall', hidden = true }
        item 'hat' { worn = true, at = 'cook' } item 'purse' { at = 'cook' } npc 'cook' { at = 'hall' }",
    );
    let (room, [chest, key, bone]) =
        (play.view("room", None), ["box", "key", "bone"].map(|id| play.named(id)));
    assert_eq!((&room["name"], &room["desc"]), (&json!("Hall"), &json!("Wide.")));
    assert_eq!(room["exits"], json!([{ "direction": "down", "label": "down" }]));
    assert_eq!((names(&room["things"]), names(&room["things"][0]["contents"])), (vec!["box"], vec![]));
    assert_eq!(names(&room["people"][0]["contents"]), ["hat"]);
    assert!(matches!(play.engine.view(play.alice, "thing", Some(key)), Err(Halt::Refused(_))));

    play.send("open box; take box");
    let thing = play.view("thing", Some(chest));
    assert_eq!((&thing["desc"], &thing["open"]), (&json!("The box is for Alice"), &json!(true)));
    play.send("down");
    let room = play.view("room", None);
    assert_eq!(
        (&room["name"], &room["dark"], names(&room["things"])),
        (&json!("Darkness"), &json!(true), vec![])
    );
    assert!(play.engine.view(play.alice, "thing", Some(bone)).is_err());
    assert_eq!(names(&play.view("inventory", None)[0]["contents"]), ["gem"]);
}

#[test]
fn each_module_shows_its_state() {
    let mut play = Play::new(
        "use 'combat' use 'shop' use 'trade' use 'craft' use 'dialogue' local quest = use 'quest'
        extend 'player' { money = 20 } room 'hall' {}
        item 'cap' { price = 3, wearable = 'head', armour = 1, desc = 'Red.' }
        npc 'hatter' { at = 'hall', shop = { sells = { 'cap' } }, dialogue = { start = { say = 'Tea?',
          choices = { { 'Yes.', run = function(_, player) quest.start(player, 'caps') end }, 'No.' } } } }
        npc 'rat' { at = 'hall', max_hp = 900 }
        quest 'caps' { steps = { { 'Get caps.', collect = 'cap', count = 3 } } }
        recipe 'cap' { makes = 'cap', needs = { cap = 2 } }
        effect 'calm' { duration = '9s' }
        skill 'hum' { level = 1, effect = 'calm', cost = { mp = 2 }, cooldown = '5s' }",
    );
    let (hatter, bob) = (play.named("hatter"), play.engine.connect("Bob").unwrap());
    play.read();
    assert_eq!(
        ["conversation", "trade", "fight"].map(|name| play.view(name, None)),
        [const { Value::Null }; 3]
    );
    let cap = json!({ "id": "cap", "name": "cap", "keeper": hatter, "price": 3, "price_text": "3 coins", "blurb": "armour 1" });
    assert_eq!(play.view("wares", None), json!([cap]));

    play.engine.keep_events(true);
    play.send("talk to hatter");
    let spoke = WorldEvent::Spoke {
        speaker: hatter,
        manner: "talk".into(),
        to: Some(play.alice),
        text: "Tea?".into(),
    };
    assert!(play.engine.events().any(|event| event == spoke));
    let choices = json!([{ "number": 1, "text": "Yes." }, { "number": 2, "text": "No." }]);
    assert_eq!(
        play.view("conversation", None),
        json!({ "speaker": hatter, "name": "hatter", "says": "Tea?", "choices": choices })
    );

    play.send("1; buy 2 caps; wear cap; cast hum; invite bob; trade bob");
    play.engine.input(bob, "join alice; trade alice; offer 5 coins").unwrap();
    play.send("attack rat");
    let quest = json!({ "id": "caps", "name": "caps", "step": 1, "task": "Get caps. (2/3)", "count": 2, "needed": 3 });
    assert_eq!(play.view("journal", None), json!({ "active": [quest], "finished": [] }));
    assert_eq!(play.view("money", None), json!({ "amount": 14, "text": "14 coins" }));
    assert_eq!(
        play.view("recipes", None)[0]["needs"],
        json!([{ "id": "cap", "name": "cap", "count": 2, "held": 2 }])
    );
    assert_eq!(play.view("skills", None)[0]["ready_in"], 5);
    assert_eq!(
        play.view("effects", None),
        json!([{ "id": "calm", "name": "calm", "stacks": 1, "seconds_left": 9 }])
    );
    assert_eq!(play.view("equipment", None)[0]["place"], "head");
    assert!(
        play.view("stats", None)
            .as_array()
            .unwrap()
            .iter()
            .any(|stat| stat["id"] == "mp" && stat["value"] == 8 && stat["max"] == 10)
    );
    assert_eq!(names(&play.view("party", None)), ["Alice", "Bob"]);
    assert_eq!(play.view("trade", None)["theirs"], json!({ "things": [], "money": 5, "accepted": false }));
    assert_eq!(play.view("fight", None)["foe"]["name"], "rat");
}

#[test]
fn a_world_and_a_host_add_their_own() {
    #[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    struct Luck {
        of: Entity,
        roll: i64,
    }
    let lua = "local views = use 'views' room 'hall' {}
        views.add('money', function() return '{priceless}' end) use 'money'
        views.add('luck', function(viewer) viewer.peeked = true return { of = viewer, roll = math.random(1000) } end)
        command 'run' { 'run', perform = function(act) act:reply('{n}', { n = views.read(act.actor, 'age') }) end }";
    let mut rules = Rules::builder();
    rules.view("age", |game, _, _| Ok(game.now().as_secs() + 7));
    let mut play = Play::start(Engine::new(source(lua).load_with(&mut rules).unwrap(), 0).unwrap());
    assert_eq!((play.view("money", None), play.send("run")), (json!("{priceless}"), "7".into()));
    let luck: Luck = play.engine.view_as(play.alice, "luck", None).unwrap();
    assert_eq!(play.view("luck", None), json!({ "of": play.alice, "roll": luck.roll }));
    assert!(play.engine.world().rules().views().any(|name| name == "luck"));
    assert_has(&play.engine.view(play.alice, "lcuk", None).unwrap_err().to_string(), "did you mean \"luck\"");

    let twice = "room 'hall' {} for _ = 1, 2 do use('views').add('luck', function() end) end";
    assert_has(&source(twice).load().unwrap_err().to_string(), "already declared");
}
