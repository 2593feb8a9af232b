extends Node
## What the player owns. With the persistent preset, it is in every save and in no reset.

const DemoProgress := preload("progress.gd")

## Won from enemies, crates and chests; dropped on death.
var coins := 0
## Whether the amulet has been taken from the vault.
var has_amulet := false


## Stands in for the name of an autoload.
static func find() -> DemoProgress:
	return (Engine.get_main_loop() as SceneTree).root.get_node(^"WsrfDemo/Progress")
