extends WsrfTest
## Ways in which games end an actor, and what must not carry over to its replacement.


class Mortal:
	extends Node3D
	var hp := 3

	func die() -> void:
		hp = 0
		get_tree().create_timer(0.05).timeout.connect(queue_free)


class Listener:
	extends Node
	var hp := 3

	func _ready() -> void:
		get_tree().root.size_changed.connect(
			func() -> void: get_parent().set_meta("_n", get_parent().get_meta("_n", 0) + 1)
		)


class Fader:
	extends Node2D

	func die() -> void:
		modulate.a = 0.9
		var tween := get_tree().create_tween()
		tween.tween_interval(0.05)
		tween.finished.connect(queue_free)


func test_replaced_actors_lambda_no_longer_hears() -> void:
	var level := make_level()
	make_actor(level, "A", Listener.new(), "enemy")
	await enter(level)
	level.get_node("A").hp = 0
	rest()
	tree.root.size_changed.emit()
	check_eq(level.get_meta("_n"), 1)
