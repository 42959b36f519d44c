-- What someone could do, as data.

---What a slot may hold, beside things. Its id alone will do for one.
---@class Candidate
---@field id string|integer|Entity What the slot gets.
---@field name? string
---@field aliases? string|string[]
---@field adjectives? string|string[]
---@field plural? string
---@field note? string What tells it from another of the same name.
---@field desc? string What `examine` shows.
---@field stock? integer|boolean How many there are, or true for no end.
---@field slots? Slots Others that choosing it fills.
---@field action? string What to perform in place of the command.
---@field label? string
---@field line? string
---@field menu? boolean

---@class MenuEntry
---@field action string
---@field slots Slots
---@field label string
---@field group string

---@class actions: Module
local actions = ...
---@type table<string, function>
local native = select(3, ...)

---Every choice that someone has now.
---@param actor Entity
---@param filter? { about: Entity?, verb: string|string[]|nil, group: string|string[]|nil }
---@return MenuEntry[]
---@return boolean is_cut_short
function actions.list(actor, filter) return native.list_actions(actor, filter) end

---Like `actor:try`, and also gives a refusal's key in the catalogue, such as "take.fixed".
---@param actor Entity
---@param action string
---@param slots Slots?
---@return boolean done
---@return string? reason
---@return string? key
function actions.try(actor, action, slots) return native.try_action(actor, action, slots) end

---A line that does the same as an action, if there is one.
---@param actor Entity
---@param action string
---@param slots Slots?
---@return string?
function actions.line(actor, action, slots) return native.action_line(actor, action, slots) end

---Adds candidates to a slot of any command.
---@param slot string As in "give.item".
---@param list fun(actor: Entity): Candidate[]?
function actions.add_candidates(slot, list) native.add_candidates(slot, list) end
