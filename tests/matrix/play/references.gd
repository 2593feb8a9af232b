extends RefCounted
## Plays a habit with no operation at all, to learn from the engine how it has to go on.
##
## A reference is plain data, since it is sent to the second process. It has the `looks` of its
## course, and the choices that the run under test has to make alike.

const Cell := preload("../cell.gd")
const Comparison := preload("../judge/comparison.gd")
const Course := preload("course.gd")
const Habit := preload("../habit.gd")
const Stage := preload("stage.gd")
const Strays := preload("strays.gd")

const NEIGHBOURS := [-1, 0, 1]
## Leaving and saving may finish an action early, and then what repeats is out of step with the
## twin for good. These samples reach far enough to show what is not steady.
const WIDE := [-15, -9, -4, -1, 0, 1]
const REST_OF_GAP := [5, 11, 20, Course.GAP - Course.SOON]

## What makes the habit unfit to be judged by, as far as it has been played.
var flaws: Array[String] = []

var _stage: Stage
var _habit: Habit
var _waits_long := true
## The names of the nodes that the level's scene places.
var _placed := []
var _fresh_loads := {}
var _twins := {}


func _init(stage: Stage, habit: Habit) -> void:
	_stage = stage
	_habit = habit


## Plays the fresh load twice, to show that chance and the wall clock have no say in it.
func prepare() -> void:
	var first := await _play_fresh([], WIDE)
	_waits_long = _has_slow_timer(first.looks)
	var second := await _fresh([])
	for look: String in second.looks:
		for line in Comparison.new().differences(
			second.looks[look][-1], first.looks[look].slice(-1)
		):
			flaws.append("two fresh loads differ %s: %s" % [look, line])


func of(cell: Cell) -> Dictionary:
	var whole := await _twin(cell.moment, Strays.Kind.NONE)
	var afresh := cell.starts_afresh(whole.is_dead)
	var lost := Strays.Kind.ALL
	if cell.is_reset():
		lost = Strays.Kind.NONE
	elif cell.operation in ["load", "restart"] and not afresh:
		lost = Strays.Kind.PLAIN
	var expected := whole
	if afresh:
		# Only a reset brings back the dead that stood around the actor.
		expected = await _fresh([] if cell.is_reset() else whole.dead)
	elif whole.stray_counts[lost] > 0 or cell.is_placed_anew():
		expected = await _twin(cell.moment, lost, cell.is_placed_anew())
	return expected.merged({"afresh": afresh, "strays": lost, "waits_long": _waits_long})


func _fresh(dead: Array) -> Dictionary:
	if dead not in _fresh_loads:
		_fresh_loads[dead] = await _play_fresh(dead, NEIGHBOURS)
	return _fresh_loads[dead]


func _play_fresh(dead: Array, offsets: Array) -> Dictionary:
	var course := _start()
	await course.open()
	var level := _stage.tree.current_scene
	_placed = level.find_children("*", "", false).map(func(node: Node) -> String: return node.name)
	for name: String in dead:
		level.get_node(name).queue_free()
	var fresh := {"steady_only": false, "is_dead": false}
	fresh.autoload_after_set_up = _stage.autoload_values()
	fresh.looks = await course.go_on(offsets, _waits_long)
	flaws.append_array(await _stage.finish())
	return fresh


func _twin(moment: String, lost: Strays.Kind, is_placed_anew := false) -> Dictionary:
	if [moment, lost, is_placed_anew] in _twins:
		return _twins[[moment, lost, is_placed_anew]]
	var course := _start()
	await course.play_until(moment)
	var is_under_way := Course.is_under_way(moment)
	# A habit's own timer may have begun an action just now.
	is_under_way = is_under_way or _stage.tree.get_processed_tweens().any(_is_finite_and_running)
	var twin := {"steady_only": is_under_way, "is_dead": _stage.actor() == null}
	var level := _stage.tree.current_scene
	twin.dead = _placed.filter(
		func(name: String) -> bool: return not level.find_child(name, true, false)
	)
	twin.stray_counts = Strays.Kind.values().map(course.strays.find).map(len)
	course.strays.remove(lost)
	if is_placed_anew and _stage.actor():
		_stage.actor().transform = course.first_place
	if is_under_way:
		twin.looks = await course.go_on(WIDE, _waits_long, REST_OF_GAP)
		twin.is_dead = course.ended_by_itself
	else:
		twin.looks = await course.go_on(NEIGHBOURS, _waits_long)
	flaws.append_array(await _stage.finish())
	_twins[[moment, lost, is_placed_anew]] = twin
	return twin


func _start() -> Course:
	_stage.policies.use("default", false)
	return Course.new(_stage, _habit)


## The long wait is costly, so it is kept for a habit in which something steady changes that late.
static func _has_slow_timer(looks: Dictionary) -> bool:
	var samples: Array = looks.values()
	var comparison := Comparison.new()
	comparison.steady_only = true
	return not comparison.differences(samples[-1][-1], samples[-2]).is_empty()


static func _is_finite_and_running(tween: Tween) -> bool:
	return tween.is_running() and tween.get_loops_left() >= 0
