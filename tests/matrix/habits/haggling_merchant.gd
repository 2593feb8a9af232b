extends Node2D
## A merchant whose conversation is one function that waits for the player's answers.

signal answered(yes)

const KIND := "npc"
const Kit := preload("parts/kit.gd")

var stock: Dictionary[String, int] = {"potion": 2}
var price := 10
var talking := false


func talk():
	if talking:
		return
	talking = true
	$Panel.show()
	for discount in [0, 3]:
		$Panel/Text.text = "A potion for %d?" % (price - discount)
		if await answered:
			stock["potion"] -= 1
			get_node("/root/Game").add_score(discount - price)
			price += 5
			break
	$Panel/Text.text = "Come again."
	await get_tree().create_timer(0.8).timeout
	$Panel.hide()
	talking = false


func _on_choice(yes):
	answered.emit(yes)


static func build(actor):
	Kit.sprite(actor)
	var panel = Kit.add(actor, VBoxContainer.new(), "Panel", {"visible": false})
	Kit.label(panel, "Text")
	Kit.wire(Kit.add(panel, Button.new(), "Yes").pressed, actor._on_choice.bind(true))
	Kit.wire(Kit.add(panel, Button.new(), "No").pressed, actor._on_choice.bind(false))


static func moves():
	return [
		func(actor, _level): actor.talk(),
		func(actor, _level): actor.get_node("Panel/No").pressed.emit(),
		func(actor, _level): actor.get_node("Panel/Yes").pressed.emit(),
	]
