language "zh"

room "hall" { name = "大厅", start = true, stock = { { "coin", count = 25 } } }
item "coin" { name = "铜钱", counter = "枚" }
item "chair" { name = "椅子", at = "hall", supporter = true, enterable = true, fixed = true }
container "box" { name = "箱子", at = "hall" }
item "jade" { name = "和氏璧", at = "box" }
