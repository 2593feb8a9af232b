extends WsrfTest
## A game with no 3D node. `cargo xtask test trimmed_engine` runs it again where 3D is missing.

const CLASSES: Array[String] = [
	"AnimatableBody2D",
	"AnimatedSprite2D",
	"Area2D",
	"AudioStreamPlayer2D",
	"CPUParticles2D",
	"Camera2D",
	"CharacterBody2D",
	"GPUParticles2D",
	"Label",
	"RigidBody2D",
	"Skeleton2D",
	"TileMapLayer",
]


func test_a_reset_restores_and_respawns() -> void:
	var level := await _open()
	_move_all(level)
	level.get_node("RigidBody2D").free()
	check(rest().was_successful())
	_check_all_at(level, 0.0)


func test_a_save_is_loaded_and_a_level_returns_as_it_was_left() -> void:
	var level := await _open()
	_move_all(level)
	check_eq(WorldStateSubsystem.save_to_file("user://flat.wsrf", true), OK)
	rest()
	check(WorldStateSubsystem.load_from_file("user://flat.wsrf").was_successful())
	_check_all_at(level, 40.0)
	level.free()
	_check_all_at(await _open(), 40.0)


func test_the_overlay_draws() -> void:
	var level := await _open()
	level.add_child(WsrfDebugOverlay.new())
	await frames(3)
	check_eq(WorldStateSubsystem.get_actor_ids().size(), CLASSES.size())


func _open() -> Node:
	var level := Node2D.new()
	level.name = "Flat"
	var marker := WsrfLevel.new()
	marker.instance_key = "flat"
	level.add_child(marker)
	marker.owner = level
	for type in CLASSES:
		var actor := make_actor(level, type, ClassDB.instantiate(type))
		actor.add_child(AnimationPlayer.new())
		actor.add_child(Timer.new())
	enter(level)
	await frames(2)
	return level


func _move_all(level: Node) -> void:
	(level.get_node("AnimatableBody2D") as AnimatableBody2D).sync_to_physics = false
	for type in CLASSES:
		level.get_node(type).position.x = 40.0


func _check_all_at(level: Node, x: float) -> void:
	for type in CLASSES:
		check_near(level.get_node(type).position.x, x, 0.001, type)
