extends "fixtures/object_test.gd"
## Seeded random graphs of objects, arrays, dictionaries and nodes, with sharing and cycles, keep
## their exact shape through a reset, a return and a load.

const SEEDS := 25
const NODES := ["Hero", "Hero/Idle", "Twin/Chase", "Post", "Late"]
const ROOTS := [
	["Hero", "anything"], ["Twin", "anything"], ["Early", "watched"], ["Late", "watched"]
]

var _dice := RandomNumberGenerator.new()
## Everything that was seen, so that its cycles can be broken at the end.
var _seen := []


func build(scene: String) -> Node:
	var camp := super(scene)
	for path in ["Early", "Late"]:
		camp.get_node(path).set_script(load(FOLDER + "collector.gd"))
	return camp


func test_random_graphs_keep_their_shape() -> void:
	for number in SEEDS:
		var wire := _grow.bind(number, 6, 12)
		await open(wire)
		var baseline := _describe()
		_grow(1000 + number, 4, 10)
		var played := _describe()
		var same := func(when): check_eq(_describe(), played, "seed %d %s" % [number, when])
		await check_everywhere(same, wire)
		rest()
		check_eq(_describe(), baseline, "seed %d after a reset" % number)
		_describe()
		await quit_game()
	_seen.map(_break_cycles)


## Adds new objects, and makes random links among those and the ones that the actors hold.
func _grow(seed_number: int, count: int, links: int) -> void:
	_dice.seed = seed_number
	var pool := _walk([])
	for _object in count:
		pool.append([[], {}, Hero.Stats.new(), Hero.item("new")][_dice.randi() % 4])
	_seen.append_array(pool)
	for _link in links:
		var holder: Variant = _pick(pool)
		var value: Variant = _pick([_pick(pool), _pick(pool), at(_pick(NODES)), _dice.randi()])
		if holder is Array:
			holder.insert(_dice.randi() % (holder.size() + 1), value)
		elif holder is Dictionary:
			holder[_dice.randi() % 3] = value
		elif holder is Hero.Stats:
			holder.owner_stats = value
		else:
			holder.wear = _dice.randi()
			holder.next = value if value is Resource else null
	for root in ROOTS:
		if _dice.randi() % 3 > 0:
			at(root[0]).set(root[1], _pick(pool))


func _pick(from: Array) -> Variant:
	return from[_dice.randi() % from.size()]


## The graph as text. Objects are numbered as they are met, so sharing shows.
func _describe() -> String:
	var lines := []
	_seen.append_array(_walk(lines))
	return "\n".join(lines)


func _walk(lines: Array) -> Array:
	var objects := []
	var label := func(value: Variant) -> String:
		if value is Node:
			return str(level.get_path_to(value))
		if not (value is Array or value is Dictionary or value is RefCounted):
			return "null" if value == null else str(value)
		var index := objects.find_custom(func(object): return is_same(object, value))
		if index < 0:
			objects.append(value)
		return "#%d" % (objects.size() - 1 if index < 0 else index)
	lines.append(str(ROOTS.map(func(root): return label.call(at(root[0]).get(root[1])))))
	var next := 0
	while next < objects.size():
		lines.append(str(_parts(objects[next]).map(label)))
		next += 1
	return objects


func _parts(object: Variant) -> Array:
	if object is Array:
		return ["array"] + object
	if object is Dictionary:
		return ["dictionary"] + object.keys() + object.values()
	if object is Hero.Stats:
		return ["stats", object.owner_stats]
	return ["item", object.wear, object.next]


func _break_cycles(object: Variant) -> void:
	if object is Array or object is Dictionary:
		object.clear()
	elif object is Hero.Stats:
		object.owner_stats = null
	else:
		object.next = null
