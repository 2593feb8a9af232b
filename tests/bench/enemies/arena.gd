extends RefCounted
## A level of enemies, which can be loaded, played and inspected.

const Scenes := preload("scenes.gd")
const FULL_HEALTH := 100
const DAMAGE := 10
const HURT_ONE_IN := 3
## Enough for the areas to report their overlaps, and for the enemies to act on them.
const FRAMES_OF_PLAY := 3

var root: Node
var count: int

var _scenes: Scenes
var _tree: SceneTree = Engine.get_main_loop()


func _init(scenes: Scenes) -> void:
	_scenes = scenes
	count = scenes.places.size()


func is_loaded() -> bool:
	return is_instance_valid(root)


func enter() -> void:
	root = _scenes.level.instantiate()
	_tree.root.add_child(root)


func leave() -> void:
	root.free()


func reload() -> void:
	leave()
	enter()


## Hurts some of the enemies, and lets all of them move.
func play() -> void:
	var all := enemies()
	for index in range(0, all.size(), HURT_ONE_IN):
		if all[index].health > DAMAGE:
			_strike(all[index], DAMAGE)
	for frame in FRAMES_OF_PLAY:
		await _tree.process_frame


func kill_all() -> void:
	for enemy in enemies():
		_strike(enemy, FULL_HEALTH)


func spawn_all() -> void:
	var parent := root.get_node("Enemies")
	for name: String in _scenes.places:
		var enemy := _scenes.enemy.instantiate()
		enemy.name = name
		enemy.position = _scenes.places[name]
		parent.add_child(enemy)


func enemies() -> Array[Node]:
	if not is_loaded():
		return []
	return root.get_node("Enemies").get_children()


## What the checks compare of each enemy, by its name.
func read() -> Dictionary:
	var found := {}
	for enemy in enemies():
		found[String(enemy.name)] = {
			"place": enemy.position,
			"health": enemy.health,
			"state": enemy.machine.current.name,
			"is_animated": enemy.animation.is_playing(),
			"death_listeners": enemy.died.get_connections().size(),
		}
	return found


## What `read` gives for a level that has just loaded.
func fresh() -> Dictionary:
	var expected := {}
	for name: String in _scenes.places:
		expected[name] = {
			"place": _scenes.places[name],
			"health": FULL_HEALTH,
			"state": &"Wander",
			"is_animated": true,
			"death_listeners": 1,
		}
	return expected


func _strike(enemy: Node, damage: int) -> void:
	enemy.get_node("Hurtbox").strike(damage, "blade", root.get_node("Player"))
