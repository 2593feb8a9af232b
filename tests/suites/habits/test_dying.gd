extends WsrfTest
## What must not carry over from an actor to its replacement.


class Listener:
	extends Node
	var hp := 3

	func _ready() -> void:
		get_tree().root.size_changed.connect(
			func() -> void: get_parent().set_meta("_n", get_parent().get_meta("_n", 0) + 1)
		)


func test_replaced_actors_lambda_no_longer_hears() -> void:
	var level := make_level()
	make_actor(level, "A", Listener.new(), "enemy")
	await enter(level)
	level.get_node("A").hp = 0
	rest()
	tree.root.size_changed.emit()
	check_eq(level.get_meta("_n"), 1)
