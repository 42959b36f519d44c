>rand_prog 5~
mutter
~
|
