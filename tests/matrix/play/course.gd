extends RefCounted
## The timetable of a run. The run under test and its reference both follow it, frame for frame.

const Habit := preload("../habit.gd")
const Stage := preload("stage.gd")
const Strays := preload("strays.gd")

## The frames from a move to the moment at which it is under way.
const UNDER_WAY := 3
## The frames from an operation to the first look. Areas need a few to find their overlaps.
const SOON := 4
## The frames from a move to the next, in which things settle.
const GAP := 42
## The frames that are added at the end for a habit that has a slow timer.
const LONG_WAIT := 16 * Stage.FRAMES_PER_SECOND

const SEED_OF_SET_UP := 1
const SEED_OF_ANOTHER_SET_UP := 2
const SEED_OF_PLAY := 3

var strays: Strays
var moves_made := 0
## The transform that the level gave the actor.
var first_place: Variant
## Whether the actor was gone at the end of the first gap of `go_on`.
var ended_by_itself := false

var _stage: Stage
var _habit: Habit


func _init(stage: Stage, habit: Habit) -> void:
	_stage = stage
	_habit = habit


static func moves_before(moment: String) -> int:
	return moment.to_int()


static func is_under_way(moment: String) -> bool:
	return moment.begins_with("during")


## Loads the level as a new game does.
func open() -> void:
	seed(SEED_OF_SET_UP)
	await _stage.change_level(_habit.level_path())


func play_until(moment: String) -> void:
	await open()
	first_place = _stage.actor().get("transform")
	await _seed_play()
	await _stage.clock.frames(SOON)
	strays = Strays.new(_stage.tree.current_scene)
	await _stage.clock.frames(GAP - SOON)
	while moves_made < moves_before(moment):
		_move()
		var stops_here := moves_made == moves_before(moment) and is_under_way(moment)
		await _stage.clock.frames(UNDER_WAY if stops_here else GAP)


## Plays to the end without looking.
func play_on() -> void:
	while moves_made < _habit.moves().size():
		await _stage.clock.frames(UNDER_WAY)
		_move()
	await _stage.clock.frames(GAP)


## Plays to the end, and returns the portraits of each look by the name of that look.
## A look takes a portrait at each of the `offsets`, which count frames and are at most 1.
## The first look also takes one at each of the `later` offsets.
func go_on(offsets: Array, waits_long: bool, later := []) -> Dictionary:
	await _seed_play()
	var soon := offsets.filter(func(offset: int) -> bool: return offset > -SOON) + later
	var settled := _frames_of(offsets, GAP - 1)
	var looks := await _watch({"soon": _frames_of(soon, SOON), "settled": settled}, GAP)
	ended_by_itself = _stage.actor() == null
	while moves_made < _habit.moves().size():
		_move()
		looks.merge(await _watch({"after move %d" % moves_made: settled}, GAP))
	if waits_long:
		looks.merge(await _watch({"much later": _frames_of(offsets, LONG_WAIT - 1)}, LONG_WAIT))
	return looks


## Chance decides alike on both sides from here on. Deferred set-up is over by the physics frame.
func _seed_play() -> void:
	await _stage.tree.physics_frame
	seed(SEED_OF_PLAY)


func _move() -> void:
	moves_made += 1
	seed(SEED_OF_PLAY + moves_made)
	if _stage.actor():
		_habit.moves()[moves_made - 1].call(_stage.actor(), _stage.tree.current_scene)


func _watch(frames_by_look: Dictionary, length: int) -> Dictionary:
	var stops := [length]
	var looks := {}
	for look: String in frames_by_look:
		stops.append_array(frames_by_look[look])
		looks[look] = []
	stops.sort()
	var now := 0
	for stop: int in stops:
		if stop == now:
			continue
		await _stage.clock.frames(stop - now)
		now = stop
		for look: String in looks:
			if now in frames_by_look[look]:
				looks[look].append(_stage.portrait())
	return looks


static func _frames_of(offsets: Array, middle: int) -> Array:
	return offsets.map(func(offset: int) -> int: return middle + offset)
