extends RefCounted
## No script names this class, or any other in its folder.

var count := 0
