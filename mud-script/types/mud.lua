---@meta
-- What a world's scripts can use, for the Lua language server. docs/lua.md has the details.

---Seconds, or text such as "500ms", "10m" or "1h30m".
---@alias Duration number|string
---A Duration, or text such as "3 turns".
---@alias Delay Duration
---@alias Hook fun(self: Entity, act: Act)
---@alias Description string|fun(self: Entity, viewer: Entity): string?
---@alias Role "player"|"builder"|"admin"
---@alias Slots table<string, any>

---A room, thing or person. Any other field is one of its properties or methods.
---@class Entity
---@field name string
---@field room Entity The room that it is in, however deep.
---@field holder Entity? What it is directly in.
---@field exits table<string, Entity?>
---@field exists boolean False once it has been destroyed.
---@field definition string The id of its definition.
---@field [string] any
---@operator concat(string): string
local Entity = {}

---What is directly inside, in order of arrival.
---@param id? string Only what descends from this definition.
---@return Entity[]
function Entity:contents(id) end

---Whether a thing, or anything of a definition, is inside, however deep.
---@param thing Entity|string|nil
---@return boolean
function Entity:holds(thing) end

---Whether it was made from this definition, or from one that descends from it.
---@param id string
---@return boolean
function Entity:is(id) end

---Moves it without a word, and runs `on.leave` and `on.enter`.
---@param holder Entity
function Entity:move_to(holder) end

---Destroys it and all that it holds, but for players.
function Entity:destroy() end

---Tells this player, or everyone in this place.
---@param template string
---@param slots? Slots
function Entity:tell(template, slots) end

---Has it speak, as the `say` action.
---@param text string
function Entity:say(text) end

---Has it perform an action, and passes up a refusal.
---@param action string
---@param slots? Slots
function Entity:must(action, slots) end

---Has it perform an action, and returns a refusal.
---@param action string
---@param slots? Slots
---@return boolean done
---@return string? reason
function Entity:try(action, slots) end

---@class QuestionOptions
---@field text? string Its words, which are told each time that it is put.
---@field modal? boolean Nothing else can be done until it is answered.
---@field anywhere? boolean It can be answered away from its asker.
---@field lapse? "leave"|"line" It ends when the player walks off, or when they type anything else.
---@field lapsed? string The method that then gets the player.

---Waits for a player's answer, which calls a method with (self, player, answer).
---@param player Entity
---@param answers table<string|integer, string>|string|false Each answer's method, or one method for any line. With false, its questions are withdrawn.
---@param options? QuestionOptions
function Entity:ask(player, answers, options) end

---Calls a method after a delay, in place of any timer of that name. "burn#left" and "burn#right" both call burn.
---@param delay Delay
---@param method string
---@param ... any
function Entity:once(delay, method, ...) end

---Calls a method again and again.
---@param period Delay
---@param method string
---@param ... any
function Entity:every(period, method, ...) end

---Stops the timers for a method, or the one with a tag.
---@param method string
---@return boolean was_running
function Entity:cancel(method) end

---Seconds or turns until the first timer for a method is due.
---@param method string
---@return number?
function Entity:time_left(method) end

---Sends data to a player's client, as a GMCP package or to the web client.
---@param package string Such as "Char.Status".
---@param data any
function Entity:send(package, data) end

---Collects a player's lines up to a dot, and calls a method with the player and the text, or nil if they gave up.
---@param player Entity
---@param method string
function Entity:ask_lines(player, method) end

---@class Trouble
---@field cause "error"|"steps"|"time"|"memory"|"size"|"busy"|"interrupted"
---@field message string
---@field line integer?

---Gives it a bot with nothing in its memory or, with nil, takes its bot away.
---@param source string?
---@param owner? Entity Whose share of the workers it uses.
function Entity:give_bot(source, owner) end

---Has its bot's function called, and later calls a method with the answer, any Trouble, and what was printed.
---@param name string? With nil, only the bot's top level runs.
---@param input any Plain data.
---@param method string
function Entity:ask_bot(name, input, method) end

---Has a player's client send these keys as they are pressed, each as a line. With nil, it goes back to lines.
---@param keys table<string|integer, string>? Such as { up = "north", space = "hint" }.
function Entity:keys(keys) end

---Shows a player a picture, which takes the place of the last one while they play by keys.
---@param template string
---@param slots? Slots
function Entity:draw(template, slots) end

---Rings the bell of a player's terminal.
function Entity:bell() end

---An action under way. Any other field is one of its slots.
---@class Act
---@field actor Entity
---@field action string
---@field verb string? The word that it was typed with, unless a slot has this name.
---@field [string] any
local Act = {}

---Tells everyone in the room, each from their own side.
---@param template string
---@param slots? Slots
function Act:tell(template, slots) end

---Tells the actor alone.
---@param template string
---@param slots? Slots
function Act:reply(template, slots) end

---Tells the actor, keeps what has been done, and skips the rest of the action.
---@param template? string
---@param slots? Slots
function Act:stop(template, slots) end

---Inside `instead`, does the usual thing.
function Act:default() end

---Where an exit leads this time: a room, its id, or nil for nowhere.
---@alias Destination fun(room: Entity, walker: Entity): Entity|string|nil

---@class Exit
---@field to? string|Destination
---@field hidden? boolean
---@field ["private"]? boolean
---@field message? string
---@field allow? Role|fun(room: Entity, act: Act): any

---@class Happenings
---@field spawn? fun(self: Entity)
---@field enter? fun(self: Entity, thing: Entity, from: Entity)
---@field leave? fun(self: Entity, thing: Entity, to: Entity)
---@field destroy? fun(self: Entity)

---Any other data are default properties, and any other functions are methods.
---@class Definition
---@field name? string
---@field desc? Description
---@field aliases? string|string[]
---@field adjectives? string|string[]
---@field counter? string
---@field plural? string
---@field article? string
---@field proper? boolean
---@field many? boolean
---@field pronouns? "he"|"she"|"it"|"they"
---@field parent? string
---@field template? boolean
---@field renamed_from? string|string[]
---@field exits? table<string, string|Exit|Destination|nil>
---@field start? boolean
---@field at? string|string[]
---@field keep? boolean
---@field outfit_guests? boolean
---@field stock? (string|{ [1]: string, count?: integer, every?: Delay })[]
---@field fixed? boolean
---@field scenery? boolean
---@field hidden? boolean
---@field here? Description|false
---@field details? table<string, Description>
---@field text? Description
---@field dark? boolean
---@field light? boolean
---@field switchable? boolean
---@field active? boolean
---@field supporter? boolean
---@field transparent? boolean
---@field enterable? boolean|"ride"
---@field capacity? integer
---@field weight? number
---@field max_weight? number
---@field wearable? boolean|string
---@field wear_limits? table<string, integer>
---@field worn? boolean
---@field wieldable? boolean
---@field wielded? boolean
---@field edible? boolean
---@field drinkable? boolean|integer
---@field max_score? integer
---@field prompt? string
---@field allow? Role|fun(self: Entity, act: Act): any
---@field allow_touch? Role|fun(self: Entity, act: Act): any
---@field open? boolean
---@field openable? boolean
---@field locked? boolean
---@field key? string
---@field between? table<string, string>
---@field topics? table<string, string|Hook>
---@field before? table<string, Hook>
---@field instead? table<string, Hook>
---@field after? table<string, Hook>
---@field witness? table<string, Hook>
---@field on? Happenings
---@field [string] any

---Its list part holds its patterns.
---@class Command
---@field [integer] string
---@field help? string
---@field perform? fun(act: Act)
---@field candidates? table<string, fun(actor: Entity): table[]?> What each of these slots may hold.
---@field offers? fun(actor: Entity): { slots: Slots?, label: string?, group: string? }[]? More actions for menus.
---@field group? string
---@field menu? boolean With false, menus list only its `offers`.
---@field hooks? boolean
---@field hidden? boolean
---@field at? string|string[]
---@field allow? Role|fun(act: Act): any
---@field consent? boolean With false, muting and ignoring do not stop it.

---Declares a place.
---@param id string
---@return fun(fields: Definition)
function room(id) end

---@class Tile: Definition
---@field wall? boolean
---@field opaque? boolean
---@field cost? integer
---@field glyph? string
---@field style? string
---@field sight? integer

---@class Grid: Tile
---@field map? string|string[]|(integer|string)[][]|fun(x: integer, y: integer): integer|string|nil
---@field legend? table<integer|string, Tile>
---@field walls? (integer|string)[]
---@field entrance? integer|string
---@field diagonals? boolean
---@field generate? "maze"|"braided"|"scatter"|"dungeon"
---@field width? integer
---@field height? integer
---@field density? number
---@field seed? integer

---Declares many places at once, as cells.
---@param id string
---@return fun(fields: Grid)
function grid(id) end

---Declares a thing: one that exists once if it has `at`, and else a template.
---@param id string
---@return fun(fields: Definition)
function item(id) end

---Declares a thing that others can be put in.
---@param id string
---@return fun(fields: Definition)
function container(id) end

---Declares a door between two rooms.
---@param id string
---@return fun(fields: Definition)
function door(id) end

---Declares a character.
---@param id string
---@return fun(fields: Definition)
function npc(id) end

---Adds to a definition, or to a whole kind such as "player".
---@param id string
---@return fun(fields: Definition)
function extend(id) end

---Declares a command, or replaces a standard one.
---@param name string
---@return fun(command: Command)
function command(name) end

---Runs before an action, wherever it happens.
---@param action string
---@param hook fun(act: Act)
function before(action, hook) end

---Replaces an action's effect, wherever it happens.
---@param action string
---@param hook fun(act: Act)
function instead(action, hook) end

---Runs after an action, wherever it happens.
---@param action string
---@param hook fun(act: Act)
function after(action, hook) end

---Runs when the world is first made or has been edited, when a player comes or goes, or when they type.
---@param event "start"|"login"|"logout"|"link_lost"|"restart"|"data"|"edit"|"close"|"turn"|"line"|"unknown"
---@param handler fun(player: Entity, package: string, data: any)|fun(player: Entity, why: "stopping"?)|fun(client: integer)|fun(renamed: table<string, string>)|fun(player: Entity, text: string, why: "verb"|"noun"|"usage"): any
function on(event, handler) end

---"text", "integer", "number", "boolean", "entity" or "any", with a ? if it may be left out; a list of one type;
---or a table of fields.
---@alias Schema string|Schema[]|table<string, Schema>

---@class Request
---@field response integer The id that it is answered under.
---@field fields? table<string, Schema>
---@field login? boolean False lets in clients that have not logged in.
---@field perform fun(fields: any, client: integer, player: Entity?): table?

---Declares a message that a framed client may send.
---@param id integer
---@param how Request
function request(id, how) end

---Sends a framed message that nobody has asked for.
---@param to Entity|integer A player, or a client's number.
---@param id integer
---@param message? table
function push(to, id, message) end

---The numbers of the connections that have sent a request, and are still open.
---@return integer[]
function clients() end

---Runs once on each save that is older than this number.
---@param number integer
---@param change fun()
function migration(number, change) end

---Rewords the engine's messages, by key.
---@param wording table<string, string>
function messages(wording) end

---Chooses the catalogue.
---@param code "en"|"zh"
function language(code) end

---Adds or changes styles, as in { whisper = "bold #88aaff" }.
---@param looks table<string, string>
function styles(looks) end

---Adds topics of help. A key may hold several names, with | between them.
---@param topics table<string, string>
function help(topics) end

---What everyone reads, or what each does.
---@alias Gesture string|{ actor?: string, to?: string, others?: string }

---Declares a command that only shows a gesture.
---@param verb string
---@return fun(social: { alone?: Gesture, at?: Gesture, at_self?: Gesture })
function social(verb) end

---Adds to a player's score. For a deed, each player is paid only once.
---@param player Entity
---@param points integer
---@param deed? string
---@return boolean paid
function award(player, points, deed) end

---Ends a player's story.
---@param player Entity
---@param words string
---@param options { play_on: boolean? }? With `play_on`, they may go on playing, or restart.
function ending(player, words, options) end

---@param player Entity
---@return Role
function role(player) end

---Whether someone has no light to see by.
---@param viewer Entity
---@return boolean
function in_the_dark(viewer) end

---Whether someone can see a thing now.
---@param viewer Entity
---@param thing Entity
---@return boolean
function can_see(viewer, thing) end

---Whether a message would name a thing to this reader, and not say "someone" or "something".
---@param reader Entity
---@param thing Entity
---@return boolean
function can_name(reader, thing) end

---Whether the first player is not muted, and the second does not ignore them.
---@param player Entity
---@param other Entity
---@return boolean
function may_approach(player, other) end

---Replaces all that is added to an entity's properties.
---@param entity Entity
---@param modifiers table<string, number>
function set_modifiers(entity, modifiers) end

---A property without its modifiers.
---@param entity Entity
---@param name string
---@return any
function base_value(entity, name) end

---Sets what a property is without its modifiers.
---@param entity Entity
---@param name string
---@param base any
function set_base_value(entity, name, base) end

---The rooms that a door, as it stands, shuts off from the rest of the world.
---@param door Entity
---@return Entity[]
function shut_off_by(door) end

---Lines up rows of cells by their display width.
---@param rows (string|number)[][]
---@return string
function columns(rows) end

---The one instance of a room, a door or a thing with `at`. It is nil once that has been destroyed.
---@param id string
---@return Entity
function the(id) end

---Makes a thing from a template. A room takes no holder.
---@param id string
---@param holder? Entity
---@return Entity
function spawn(id, holder) end

---The cell at this x and y, from 0 at the top left. It is nil off the edge.
---@param grid string|Entity
---@param x integer
---@param y integer
---@return Entity
function cell(grid, x, y) end

---The directions of the cheapest way between two places or things.
---@param from Entity If it is a person, they are the walker.
---@param to Entity
---@param options? { walker?: Entity, depth_first?: boolean }
---@return string[]? way
---@return Entity[] visits The places that a depth-first search went to, in order.
function path(from, to, options) end

---Sets someone walking to a place, a step at a time, or with none stops them.
---@param walker Entity
---@param place? Entity
---@return boolean done
function travel(walker, place) end

---A private copy of a room or grid, with its area. It closes when its last player leaves.
---@param id string
---@param fields? table<string, any> Set on it. A generated grid takes its size, density and seed from them.
---@return Entity
function copy(id, fields) end

---What `copy` returned for the private copy that a place or thing is in, if it is in one.
---@param place Entity
---@return Entity?
function copy_of(place) end

---A template that draws what someone has seen of their surroundings.
---@param viewer Entity
---@param options? { width?: integer, height?: integer, all?: boolean, marks?: table<Entity, string> }
---@return string
function sketch(viewer, options) end

---Whether a player has been in a room, or had a cell in sight.
---@param player Entity
---@param place Entity
---@return boolean
function has_seen(player, place) end

---Undoes the action and tells the player why. It does not return.
---@param template string
---@param slots? Slots
function refuse(template, slots) end

---Those who are in the game.
---@return Entity[]
function players() end

---Everything that descends from a definition, oldest first.
---@param id string
---@return Entity[]
function instances(id) end

---How many those are, without listing them.
---@param id string
---@return integer
function count_instances(id) end

---Seconds of play since the world was made.
---@return number
function now() end

---Text in the form that players' text has, in which braces are not markup.
---@param text string
---@return string
function verbatim(text) end

---The players and NPCs who can be seen in a place, on seats too.
---@param place Entity
---@param id? string Only those who descend from this definition or kind.
---@return Entity[]
function people(place, id) end

---Calls a function as the engine calls a method: with the entity first, and as its templates' {self}.
---@param entity Entity
---@param method function
---@param ... any
---@return any ...
function with_self(entity, method, ...) end

---Where new players begin.
---@return Entity
function start_room() end

---Whether a player is one who is not kept when they leave.
---@param player Entity
---@return boolean
function is_guest(player) end

---Whether someone begins with all that their definition gives: false for a guest whose `outfit_guests` is false.
---@param who Entity
---@return boolean
function is_outfitted(who) end

---Whether a player's story has ended.
---@param player Entity
---@return boolean
function has_ended(player) end

---Refuses, as `take` would, unless the holder has the room and strength for the thing.
---@param thing Entity
---@param holder Entity
function check_room(thing, holder) end

---Whether `check_room` would pass. If the thing is there already, whether the holder is within its limits.
---@param thing Entity
---@param holder Entity
---@return boolean
function has_room(thing, holder) end

---The exits that are neither hidden nor behind a closed door, and where each leads.
---@param room Entity
---@param walker? Entity Leaves out those that they may not take.
---@return string[] directions
---@return Entity[] rooms
function ways_out(room, walker) end

---@param delay Duration
---@return number
function seconds(delay) end

---A template from the catalogue. Without a fallback, an unknown key is an error.
---@param key string
---@param fallback? string
---@return string
function wording(key, fallback) end

---A template with its slots filled, as text.
---@param template string
---@param slots? Slots
---@param reader? Entity
---@return string
function render(template, slots, reader) end

---How well typed words name something: 3 for a whole name, 2 for whole words, 1 for beginnings, else 0.
---@param typed string
---@param names { name: string, aliases?: string|string[], adjectives?: string|string[], plural?: string }
---@return integer
function match_name(typed, names) end

---A copy of a property as a definition has or inherits it.
---@param id string
---@param property string
---@return any
function defined(id, property) end

---The ids of the definitions that set a property themselves.
---@param property string
---@return string[]
function definitions(property) end

---What a module returns. Calling it with a table sets options.
---@class Module
---@field options table<string, any>
---@field shapes? table<string, any> The shapes of options, where their defaults do not tell.
---@overload fun(options: table<string, any>): Module

---Switches a module on, once, and returns its functions.
---@generic T
---@param name `T`
---@param options? table<string, any>
---@return T
function use(name, options) end

---Runs a function while the world loads, if and when it uses a module.
---@generic T
---@param name `T`
---@param addition fun(module: T)
function along_with(name, addition) end

---Says what these properties must look like on any definition.
---@param shapes table<string, any>
function fields(shapes) end

---Makes `word "id" { ... }` and `[word.id]` declare entries of this shape.
---@param word string
---@param shape any
function registry(word, shape) end

---A registry's entries by id, and the ids in order. Neither can be changed.
---@param word string
---@return table<string, any>
---@return string[]
function declared(word) end

-- But for `area`, each of these exists once the world uses its module.
---@alias Declarer fun(id: string): fun(fields: table)
---@type Declarer
area = nil
---@type Declarer
effect = nil
---@type Declarer
quest = nil
---@type Declarer
recipe = nil
---@type Declarer
scene = nil
---@type Declarer
skill = nil

---A table that belongs to the whole world, and is saved with it.
---@type table<any, any>
state = {}
