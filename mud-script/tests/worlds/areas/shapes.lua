return { snug = function(id, exits) room(id) { name = "Snug " .. id, exits = exits, stock = { "mug" } } end }
