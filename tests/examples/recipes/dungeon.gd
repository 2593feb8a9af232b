extends Node3D

@export var monster_scene: PackedScene


## Call it before the dungeon enters the tree.
func generate(dungeon_seed: int) -> void:
	var level := WsrfLevel.new()
	level.instance_key = "dungeon-%d" % dungeon_seed
	add_child(level)
	var dice := RandomNumberGenerator.new()
	dice.seed = dungeon_seed
	for index: int in 5:
		var monster: Node3D = monster_scene.instantiate()
		monster.position = Vector3(dice.randf_range(-20, 20), 0, dice.randf_range(-20, 20))
		monster.set_meta(&"wsrf_id", "monster-%d" % index)
		var state: WsrfStateNode = monster.get_node("WsrfStateNode")
		state.actor_origin = WsrfStateNode.ORIGIN_PLACED
		add_child(monster)
