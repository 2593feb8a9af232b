extends StaticBody2D
## A chest that opens once and scatters gems beside it when the lid is up.

const KIND := "chest"
const Kit := preload("parts/kit.gd")

var opened := false


func interact():
	if opened:
		return
	opened = true
	$Prompt.hide()
	$AnimationPlayer.play("open")
	await $AnimationPlayer.animation_finished
	for i in randi_range(2, 4):
		var gem = load("res://matrix/scenes/parts/gem.tscn").instantiate()
		gem.position = position + Vector2(randf_range(-30, 30), -10)
		gem.value = 5
		add_sibling(gem)


static func build(actor):
	Kit.body(actor)
	Kit.sprite(actor, "Lid")
	Kit.label(actor, "Prompt", "Open")
	Kit.animation(actor, "open", 0.4, {"Lid:rotation": [0.0, -1.4]})


static func moves():
	return [
		func(actor, _level): actor.interact(),
		func(actor, _level): actor.interact(),
		func(_actor, level): level.get_tree().call_group("loot", "collect"),
	]
