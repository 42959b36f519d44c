#2000
Greeting~
0 g 100
~
* Only ~%actor.name% hears it.
say Mind the oil.
~
$~
