-- Making things from other things. A refusal at any point gives back all that was used.

local common, views = use "common", use "views"

---@class craft: Module
local craft = ...

registry("recipe", {
  name = "text",
  ["makes!"] = "template",
  count = "count",
  ["needs!"] = { ["*id"] = "count" },
  tools = { "id" },
  near = "id",
  secret = "boolean",
  when = "function",
  message = "message",
})

---@param id string
---@return Candidate
local function names_of(id)
  local recipe = common.entry("recipe", id)
  local names = common.candidate(id, recipe.name and { name = recipe.name } or recipe.makes)
  names.stock = true
  return names
end

---@param who Entity
---@param id string
---@return boolean
function craft.knows(who, id)
  local recipe = common.entry("recipe", id)
  return (not recipe.secret or common.position(who.recipes, id) ~= nil) and (not recipe.when or recipe.when(who))
end

---Teaches a secret recipe.
---@param who Entity
---@param id string
---@return boolean is_new
function craft.teach(who, id)
  if common.position(who.recipes, id) then return false end
  if not who.recipes then who.recipes = {} end
  table.insert(who.recipes, id)
  who:tell(wording "recipes.learnt", { name = names_of(id).name })
  return true
end

---@param who Entity
---@return Candidate[]
local function known(who)
  local found, _, ids = {}, declared "recipe"
  for _, id in ipairs(ids) do
    if craft.knows(who, id) then table.insert(found, names_of(id)) end
  end
  return found
end

---@param id string
---@param count integer
---@return string
local function counted(id, count) return defined(id, "name") .. (count > 1 and " ×" .. count or "") end

---@param recipe table
---@param times integer
---@return string
local function requirements(recipe, times)
  local needs, tools, comma = {}, {}, wording "grammar.comma"
  for _, id in ipairs(common.sorted_keys(recipe.needs)) do
    table.insert(needs, counted(id, recipe.needs[id] * times))
  end
  for _, id in ipairs(recipe.tools or {}) do
    table.insert(tools, counted(id, 1))
  end
  if recipe.near then table.insert(tools, counted(recipe.near, 1)) end
  local slots = { needs = table.concat(needs, comma), tools = table.concat(tools, comma) }
  return render(wording(#tools > 0 and "recipes.with_tools" or "recipes.plain"), slots)
end

---Uses up what a recipe needs, and says whether there was enough, and the tools.
---@param who Entity
---@param recipe table
---@param times integer
---@return boolean
local function use_up(who, recipe, times)
  for _, id in ipairs(common.sorted_keys(recipe.needs)) do
    local left = recipe.needs[id] * times
    for _, thing in ipairs(common.within(who, id)) do
      if left > 0 and not (thing.worn or thing.wielded) then
        common.use_up(thing)
        left = left - 1
      end
    end
    if left > 0 then return false end
  end
  for _, id in ipairs(recipe.tools or {}) do
    if #common.within(who, id) == 0 then return false end
  end
  return not recipe.near or who.room:is(recipe.near) or #common.within(who.room, recipe.near) > 0
end

command "craft" {
  candidates = { topic = known },
  perform = function(act)
    local who, times, made = act.actor, act.count, {}
    local recipe = common.entry("recipe", act.topic)
    if not use_up(who, recipe, times) then refuse(wording "craft.lacking", { text = requirements(recipe, times) }) end
    for index = 1, (recipe.count or 1) * times do
      made[index] = spawn(recipe.makes, who.room)
    end
    act.recipe, act.things = act.topic, made
    act:tell(recipe.message or wording "craft.done", { things = made })
    for _, thing in ipairs(made) do
      if not thing.fixed and not common.is_person(thing) then
        check_room(thing, who)
        thing:move_to(who)
      end
    end
  end,
}

---@param who Entity
---@return table[]
local function recipes(who)
  local all = {}
  for index, named in ipairs(known(who)) do
    local recipe, needs, tools = common.entry("recipe", named.id --[[@as string]]), {}, {}
    for _, id in ipairs(common.sorted_keys(recipe.needs)) do
      table.insert(
        needs,
        { id = id, name = defined(id, "name"), count = recipe.needs[id], held = #common.within(who, id) }
      )
    end
    for _, id in ipairs(recipe.tools or {}) do
      table.insert(tools, { id = id, name = defined(id, "name") })
    end
    all[index] = {
      id = named.id,
      name = named.name,
      makes = recipe.makes,
      count = recipe.count or 1,
      needs = needs,
      tools = tools,
      near = recipe.near and { id = recipe.near, name = defined(recipe.near, "name") },
      text = requirements(recipe, 1),
    }
  end
  return all
end
views.add("recipes", recipes)

command "recipes" {
  hooks = false,
  perform = function(act)
    local rows = {}
    for _, recipe in ipairs(recipes(act.actor)) do
      table.insert(rows, { recipe.name, recipe.text })
    end
    if #rows == 0 then return act:reply(wording "recipes.none") end
    common.show(act.actor, rows)
  end,
}

on("restart", function(player) player.recipes = defined("player", "recipes") end)
