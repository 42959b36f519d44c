require("shapes").snug("door", { west = "square" })

command "order" {
  "order",
  perform = function(act) act:reply("{A mug} and {bell}.", { mug = spawn("mug", act.actor), bell = the "bell" }) end,
}
