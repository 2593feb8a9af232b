extends Node
## In version 1 of the game, `coins` was called `gold`. Up to version 2, `keys` was a number.

var coins := 0
var keys: Array[String] = []


func _wsrf_migrate(values: Dictionary, from_version: int) -> Dictionary:
	if from_version < 2 and values.has("gold"):
		values["coins"] = values["gold"]
		values.erase("gold")
	if from_version < 3 and values.has("keys"):
		values["keys"] = ["iron"] if values["keys"] > 0 else []
	return values
