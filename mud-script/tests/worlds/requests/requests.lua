room "hall" {}

request(1, {
  response = 2,
  login = false,
  fields = { path = { { x = "number", y = "number?" } }, fast = "boolean?", extra = "any?" },
  perform = function(fields) return fields end,
})

-- Each way to fail, after changing something and pushing.
request(3, {
  response = 4,
  fields = { how = "text" },
  perform = function(fields, client, player)
    player.tries = (player.tries or 0) + 1
    push(client, 50, { open = clients() })
    player:tell "Trying."
    if fields.how == "refuse" then refuse("{Who} {may|may} not.", { who = player }) end
    if fields.how == "push" then push(client, 4, {}) end
    -- On one line, since the two Luas would stop on different ones.
    -- stylua: ignore
    while fields.how == "loop" do fields.turns = 1 end
    return ({ code = { print }, number = 7 })[fields.how] or { tries = player.tries }
  end,
})

on("close", function(client) print("closed", client) end)
