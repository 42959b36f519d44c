-- Players who fight together, and share what they earn. Each member holds the same list.

local common = use "common"
local views = use "views"

---@class party: Module
local party, mud = ...

party.options = { size = 8 }
party.shapes = { size = "count" }

---Everyone in someone's party; they alone, if they have none.
---@param who Entity
---@return Entity[]
function party.of(who) return { table.unpack(who.party or { who }) } end

---@param one Entity
---@param other Entity
---@return boolean
function party.together(one, other) return common.position(one.party, other) ~= nil end

---The name of a member's room, if the viewer has been there and may know that the member is.
---@param member Entity
---@param viewer Entity
---@return string?
function party.whereabouts(member, viewer)
  local room = member.room
  return not member.hidden and not in_the_dark(member) and has_seen(viewer, room) and room.name or nil
end

---@param members Entity[]
---@param key string
---@param slots Slots
local function tell_all(members, key, slots)
  for _, member in ipairs(members) do
    member:tell(wording(key), slots)
  end
end

---@param members Entity[]
local function form(members)
  for _, member in ipairs(members) do
    member.party = #members > 1 and { table.unpack(members) } or nil
  end
end

---@param who Entity
function party.leave(who)
  who.invited_by, who.last_inviter = nil, nil
  if not who.party then return end
  local members = party.of(who)
  tell_all(members, "leave_party.done", { actor = who })
  table.remove(members, common.position(members, who))
  who.party = nil
  form(members)
end

---@param host Entity
local function check_size(host)
  if #party.of(host) >= party.options.size then refuse(wording "join_party.full") end
end

command "invite" {
  perform = function(act)
    if act.to == act.actor then refuse(wording "party.self") end
    if party.together(act.actor, act.to) then refuse(wording "invite.already") end
    check_size(act.actor)
    if not act.to.invited_by then act.to.invited_by = {} end
    act.to.invited_by[act.actor], act.to.last_inviter = true, act.actor
    act:reply(wording "invite.done")
    act.to:tell(wording(mud.can_name(act.to, act.actor) and "invite.asked" or "invite.asked_unseen"))
  end,
}

command "join_party" {
  group = "invitation",
  menu = false,
  offers = function(who)
    local invitations = {}
    for host in pairs(who.invited_by or {}) do
      -- One who cannot be named is joined by the bare command.
      local is_known = host.exists and mud.can_name(who, host)
      if is_known or host == who.last_inviter then
        table.insert(invitations, { slots = { to = is_known and host or nil } })
      end
    end
    return invitations
  end,
  perform = function(act)
    local who, host = act.actor, act.to or act.actor.last_inviter
    if not host then return refuse(wording "join_party.nobody") end
    act.to = host
    if host == who then refuse(wording "party.self") end
    if party.together(who, host) then refuse(wording "invite.already") end
    if not (who.invited_by and who.invited_by[host]) then refuse(wording "join_party.uninvited") end
    check_size(host)
    party.leave(who)
    local members = party.of(host)
    table.insert(members, who)
    form(members)
    tell_all(members, "join_party.done", {})
  end,
}

command "leave_party" {
  perform = function(act)
    if not act.actor.party then refuse(wording "party.none") end
    party.leave(act.actor)
  end,
}

---@param who Entity
---@return table[]
local function shown(who)
  local all = {}
  for index, member in ipairs(who.party or {}) do
    all[index] = {
      id = member,
      name = member == who and member.name or render("{Bare member}", { member = member }, who),
      hp = member.hp,
      max_hp = member.max_hp,
      room = party.whereabouts(member, who),
    }
  end
  return all
end
views.add("party", shown)

command "party" {
  hooks = false,
  perform = function(act)
    if not act.actor.party then return act:reply(wording "party.none") end
    local rows = {}
    for index, member in ipairs(shown(act.actor)) do
      local health = member.hp and member.hp .. "/" .. member.max_hp or ""
      rows[index] = { member.name, health, member.room or wording "grammar.somewhere" }
    end
    common.show(act.actor, rows)
  end,
}

on("logout", function(player)
  party.leave(player)
  for _, other in ipairs(players()) do
    if other.invited_by then other.invited_by[player] = nil end
    if other.last_inviter == player then other.last_inviter = nil end
  end
end)
