extends StaticBody3D
## A locker that is filled from a shared loot table the first time that it is searched.

const KIND := "chest"
const Kit := preload("parts/kit.gd")

var contents = null
var table = load("res://matrix/scenes/parts/loot_table.tres")


func search():
	if contents == null:
		contents = [table.draw(), table.draw()]
		$Label.text = "Searching..."
		var tween := create_tween()
		tween.tween_property($Door, "rotation_degrees:y", 110.0, 0.7)
		tween.tween_callback(func(): $Label.text = ", ".join(contents))
	elif contents:
		get_node("/root/Game").flags[contents.pop_back()] = true
		$Label.text = ", ".join(contents)
		if contents.is_empty():
			remove_from_group("interactable")


static func build(actor):
	Kit.body(actor)
	Kit.mesh(actor, "Door")
	Kit.add(actor, Label3D.new(), "Label", {"text": "Search"})
	actor.add_to_group("interactable", true)


static func moves():
	var use = func(_actor, level): level.get_tree().call_group("interactable", "search")
	return [use, use, use]
