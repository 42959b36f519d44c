-- State as plain data, for a script, a host or a client to show in its own way.

---@class views: Module
local views = ...
---@type table<string, function>
local native = select(3, ...)

---Declares a view, or replaces a standard one or a module's. Whatever the function changes is taken back.
---@param name string
---@param show fun(viewer: Entity, about: Entity?, ...: any): any
function views.add(name, show) native.add_view(name, show) end

---What a view shows to someone.
---@param viewer Entity
---@param name string
---@param ... any What it is about.
---@return any
function views.read(viewer, name, ...) return native.read_view(viewer, name, ...) end

---What someone calls a thing, with no article: "something" if they cannot tell.
---@param thing Entity
---@param viewer Entity
---@return string
function views.name(thing, viewer) return render(wording "menu.thing", { item = thing }, viewer) end

---Tells a host, as an event, of words that were not said by an action such as `say`.
---@param speaker Entity
---@param manner string
---@param to Entity?
---@param text string
function views.spoke(speaker, manner, to, text) native.spoke(speaker, manner, to, text) end
