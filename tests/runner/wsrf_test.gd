class_name WsrfTest
extends RefCounted
## The base of every suite and child script. Each `test_*` method gets a fresh instance.
##
## A suite may declare these constants:
## [br]`SETTINGS`: project settings to set before its first test.
## [br]`PHYSICS := true`: run on Godot Physics and on Jolt.
## [br]`WINDOW := true`: run in a real window.
## [br]`EDITOR_BINARY_ONLY := true`: do not run in exports.
## [br]`OPTIONAL_MODULES := true`: do not run in the Windows and web templates, with few modules.
## [br]`NEED_DESKTOP`: the names of the tests to skip in a browser.
## [br]`NEED_DEPRECATED`: the names of the tests to skip in an engine built with `deprecated=no`.
## [br]`TIMEOUT`: the seconds of real time that one test may take (60).
##
## In those names, `*` stands for any text.
## An engine without threads skips each test that has `thread` in its name.

const _Compare := preload("compare.gd")
const _ChildProcess := preload("child_process.gd")
const _CHILD_FAULTS: Array[String] = ["leaked at exit", "Program crashed", "[panic"]

static var _levels_made := 0

var tree: SceneTree = Engine.get_main_loop()

var _check_count := 0
var _check_failures := PackedStringArray()
var _expected_in_log: Array[Dictionary] = []


func frames(count := 1) -> void:
	for _frame in count:
		await tree.process_frame


func physics_frames(count := 1) -> void:
	for _frame in count:
		await tree.physics_frame


## Game time, which passes while the tree is paused too.
func seconds(duration: float) -> void:
	await tree.create_timer(duration).timeout


## Frames that nothing paces would let minutes of the game pass while a slow disk writes the save.
static func written(report: WsrfSaveReport) -> WsrfSaveReport:
	var waited := 0
	while report.is_pending():
		OS.delay_msec(mini(waited, 16))
		waited += 1
		await Engine.get_main_loop().process_frame
	return report


func check(ok: Variant, what := "") -> bool:
	return _record_check(true if ok else false, what, "does not hold")


func check_eq(actual: Variant, expected: Variant, what := "") -> bool:
	if _Compare.same(actual, expected):
		return _record_check(true)
	var detail := "expected %s, got %s" % [_Compare.describe(expected), _Compare.describe(actual)]
	return _record_check(false, what, detail)


## For floats, vectors, colours and transforms, component by component.
func check_near(actual: Variant, expected: Variant, tolerance := 0.001, what := "") -> bool:
	if _Compare.near(actual, expected, tolerance):
		return _record_check(true)
	return _record_check(false, what, "expected %s ± %s, got %s" % [expected, tolerance, actual])


## The text, or some entry of the array, contains `part` in any letter case.
func check_has(text_or_array: Variant, part: String, what := "") -> bool:
	if _Compare.mentions(text_or_array, part):
		return _record_check(true)
	return _record_check(false, what, 'no "%s" in %s' % [part, _Compare.describe(text_or_array)])


## The log must get one or more such errors during this test. Any other fails it.
func expect_error(part: String) -> void:
	_check_count += 1
	_expected_in_log.append({"kind": "error", "part": part})


func expect_warning(part: String) -> void:
	_check_count += 1
	_expected_in_log.append({"kind": "warning", "part": part})


## For a bug of the engine's own, which only some of its builds have.
func allow_error(part: String) -> void:
	_expected_in_log.append({"kind": "error", "part": part, "is_optional": true})


## Makes `node` a placed actor of the level that `parent` is in, in the tree or not.
func make_actor(parent: Node, name: String, node: Node = Node3D.new(), preset := "") -> Node:
	node.name = name
	var state := WsrfStateNode.new()
	state.name = "WsrfStateNode"
	if not preset.is_empty():
		state.reset_policy = load("res://addons/wsrf/presets/%s.tres" % preset)
	node.add_child(state)
	var adopt := _give_owner.bind(node, _level_around(parent))
	if parent.is_inside_tree():
		# Origin is settled as the state node enters, which is before `add_child` returns.
		node.tree_entered.connect(adopt, CONNECT_ONE_SHOT)
		parent.add_child(node)
	else:
		parent.add_child(node)
		adopt.call()
	return node


## A level that is not yet in the tree. With no key it gets one that no other level has.
func make_level(key := "") -> Node3D:
	return as_level(Node3D.new(), key)


## As `make_level`, with a root of any class.
func as_level(level: Node, key := "") -> Node:
	_levels_made += 1
	level.name = "Level%d" % _levels_made
	var marker := WsrfLevel.new()
	marker.name = "WsrfLevel"
	marker.instance_key = "test-level-%d" % _levels_made if key.is_empty() else key
	level.add_child(marker)
	marker.owner = level
	return level


## Adds `node` under the root, and returns it once baselines are taken.
func enter(node: Node) -> Node:
	tree.root.add_child(node)
	await tree.process_frame
	return node


func load_level(path: String) -> Node:
	return await enter((load(path) as PackedScene).instantiate())


## The body of a save that is not encrypted, decompressed.
static func body_of(save: PackedByteArray) -> PackedByteArray:
	var start := 32 + save.decode_u32(16)
	if save[start] == 0:
		return save.slice(start + 1)
	var size := save.decode_u32(start + 1)
	return save.slice(start + 5).decompress(size, FileAccess.COMPRESSION_DEFLATE)


func state_of(actor: Node) -> WsrfStateNode:
	for child in actor.get_children(true):
		if child is WsrfStateNode:
			return child
	return null


func id_of(actor: Node) -> String:
	return WorldStateSubsystem.get_stable_id(actor)


func rest() -> WsrfResetReport:
	return WorldStateSubsystem.reset_world(WsrfTags.REST)


## Runs `run(args)` of a script in a second process, and returns its `exit_code` and `output`.
## The code is 1 if a check failed there or its log was not as expected, else the int that
## `run` returned, else 0. The arguments arrive as strings.
func run_child(script_path: String, args := []) -> Dictionary:
	var result := _ChildProcess.run(script_path, args)
	for fault in _CHILD_FAULTS:
		if fault in result.output:
			_record_check(false, script_path, result.output)
			break
	return result


## As `run_child`, but returns the process id at once.
func start_child(script_path: String, args := []) -> int:
	return _ChildProcess.start(script_path, args)


func _record_check(held: bool, what := "", detail := "") -> bool:
	_check_count += 1
	if not held:
		var label := "check %d" % _check_count if what.is_empty() else what
		_check_failures.append("%s%s: %s" % [_place_of_check(), label, detail])
	return held


## Empty in release exports, which keep no call stack.
func _place_of_check() -> String:
	for frame: Dictionary in get_stack():
		if not frame.source.begins_with("res://runner/"):
			return "%s:%d: " % [frame.source.get_file(), frame.line]
	return ""


func _level_around(node: Node) -> Node:
	while node != tree.current_scene and node.get_parent() not in [null, tree.root]:
		for index in node.get_child_count():
			if node.get_child(index) is WsrfLevel:
				return node
		node = node.get_parent()
	return node


static func _give_owner(node: Node, level: Node) -> void:
	if node.owner == null:
		node.owner = level
	for child in node.get_children():
		_give_owner(child, level)
