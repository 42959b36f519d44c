# The globals of a world's scripts, for the selene linter. Their types are in mud.lua.
base: luau
globals:
  room: { any: true }
  item: { any: true }
  container: { any: true }
  door: { any: true }
  npc: { any: true }
  extend: { any: true }
  command: { any: true }
  before: { any: true }
  instead: { any: true }
  after: { any: true }
  on: { any: true }
  migration: { any: true }
  messages: { any: true }
  the: { any: true }
  spawn: { any: true }
  refuse: { any: true }
  players: { any: true }
  instances: { any: true }
  now: { any: true }
  verbatim: { any: true }
  state: { any: true }
  language: { any: true }
  styles: { any: true }
  help: { any: true }
  award: { any: true }
  ending: { any: true }
  role: { any: true }
  in_the_dark: { any: true }
  columns: { any: true }
