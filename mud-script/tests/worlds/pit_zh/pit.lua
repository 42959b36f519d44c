language "zh"
use "snake"
room "pit" { name = "蛇坑" }
