extends "measure.gd"
## The base of the measures that ask how a cost grows with the shape of the world.
##
## A shape is a method `shape_*`. It hands `scaling` or `flat` some work, which builds a world of a
## given size, times its steps with `step`, checks the result and discards the world.

const Critter := preload("shapes/critter.gd")
const SceneText := preload("scene_text.gd")
const GROWTH := 10
const MOST_GROWTH := 2.0
## The best time counts, because a short step is easily disturbed.
const ROUNDS := 2
## The sizes in the shapes are those for this many actors in the benchmark's options.
const USUAL_ACTORS := 10_000

## Only the shapes whose names contain this are run.
var name_filter := ""
## False while a shape runs with no state nodes, to show what the engine alone costs.
var has_state_nodes := true

var _actors: int
var _best_usec := {}
var _scenes := {}


func run(actors: int) -> void:
	_actors = actors
	for method: Dictionary in get_script().get_script_method_list():
		if method.name.match("shape_*%s*" % name_filter):
			await call(method.name)
			_scenes.clear()


func sized(size: int) -> int:
	return maxi(roundi(size * _actors / float(USUAL_ACTORS)), 2)


## The work grows with the size, so the time for each item should stay the same.
func scaling(title: String, size: int, work: Callable, against_engine := false) -> void:
	await _judge_growth(title, "scaling", GROWTH, sized(size), work, against_engine)


## The work stays the same while the world grows, and so should its time.
func flat(title: String, size: int, work: Callable, against_engine := false) -> void:
	await _judge_growth(title, "flat", 1, sized(size), work, against_engine)


## Prints each step's time against that with no state nodes. `targets` has the most for some steps.
func versus(title: String, size: int, work: Callable, targets := {}) -> void:
	table.heading("%s, %d, against no state nodes" % [title, sized(size)])
	var plain := await _times(work, sized(size), false)
	var times := await _times(work, sized(size), true)
	for label: String in times:
		var row := "%s (%s)" % [label, _in_msec(times[label], plain[label])]
		if label in targets:
			table.at_most(row, times[label] / plain[label], "times as long", targets[label])
		else:
			table.figure(row, times[label] / plain[label], "times as long")


## Times `work` and the rest of its frame, in which queued nodes are freed and baselines are taken.
func step(label: String, work: Callable) -> Variant:
	return await instant(label, _with_frame.bind(work))


## Times `work` alone.
func instant(label: String, work: Callable) -> Variant:
	var start := Clock.usec()
	var result: Variant = await work.call()
	_best_usec[label] = minf(maxf(Clock.usec() - start, 1.0), _best_usec.get(label, INF))
	return result


## A scene of a scripted node and a mesh.
func critter() -> PackedScene:
	var text := SceneText.new()
	text.add("Critter", "Node3D", {"script": Critter})
	text.add("Mesh", "MeshInstance3D")
	if has_state_nodes:
		text.add("State", "WsrfStateNode")
	return _keep(text.save())


func level_text() -> SceneText:
	var text := SceneText.new()
	text.add("Level", "Node3D")
	text.add("WsrfLevel", "WsrfLevel")
	return text


## A level of `Cell<n>/Critter<n>`, in which each cell is the region of its name.
## `add_more` gets the text and the path of each actor.
func critter_level(count: int, cell_size: int, add_more := Callable()) -> PackedScene:
	var key := [count, cell_size, add_more, has_state_nodes]
	if key not in _scenes:
		var text := level_text()
		var actor := critter()
		for index in count:
			var cell := "Cell%d" % floori(index / float(cell_size))
			if index % cell_size == 0:
				text.add(cell, "Node3D", {"metadata/wsrf_regions": cell})
			var path := "%s/Critter%d" % [cell, index]
			text.add(path, actor, {"position": Vector3(index, 0, 0)})
			if add_more.is_valid():
				add_more.call(text, path)
		_scenes[key] = text.save()
	return _scenes[key]


func critters_in(level: Node) -> Array[Node]:
	var found: Array[Node] = []
	for cell in level.get_children():
		found.append_array(cell.get_children())
	return found


func count_healthy(nodes: Array) -> int:
	return nodes.filter(func(node): return node.health == Critter.FULL_HEALTH).size()


func add_level(scene: PackedScene, key := "") -> Node:
	var level := scene.instantiate()
	level.get_node("WsrfLevel").instance_key = key
	test.tree.root.add_child(level)
	return level


func open_level(scene: PackedScene, key := "") -> Node:
	var level := add_level(scene, key)
	await test.frames(2)
	return level


## Frees it and drops its records, so that the next copy is a first load.
func discard(level: Node) -> void:
	var container := world.get_container_id(level)
	level.free()
	await test.frames()
	world.forget_container(container)
	await test.frames()


func _judge_growth(
	title: String, kind: String, expected: float, size: int, work: Callable, against_engine: bool
) -> void:
	table.heading("%s, %d against %d" % [title, size * GROWTH, size])
	var small := await _times(work, size, true)
	var large := await _times(work, size * GROWTH, true)
	var plain_small := await _times(work, size, false) if against_engine else {}
	var plain_large := await _times(work, size * GROWTH, false) if against_engine else {}
	for label: String in small:
		var most := MOST_GROWTH
		if label in plain_small:
			most = maxf(most, snappedf(plain_large[label] / plain_small[label] / expected, 0.1))
		var row := "%s (%s)" % [label, _in_msec(large[label], small[label])]
		table.at_most(row, large[label] / small[label] / expected, kind, most)
		if label in plain_large:
			row = "  against no state nodes (%.2f ms)" % (plain_large[label] / 1e3)
			table.figure(row, large[label] / plain_large[label], "times as long")


## The best time of each step, by its label.
func _times(work: Callable, size: int, with_state_nodes: bool) -> Dictionary:
	has_state_nodes = with_state_nodes
	_best_usec = {}
	for turn in ROUNDS:
		await work.call(size)
	has_state_nodes = true
	return _best_usec


func _with_frame(work: Callable) -> Variant:
	var result: Variant = await work.call()
	await test.frames()
	return result


## The engine drops a scene from its cache when nothing holds it.
func _keep(scene: PackedScene) -> PackedScene:
	return _scenes.get_or_add(scene, scene)


func _in_msec(usec: float, other_usec: float) -> String:
	return "%.2f ms, %.2f ms" % [usec / 1e3, other_usec / 1e3]
