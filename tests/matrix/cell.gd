extends RefCounted
## One habit, operation, preset and moment, and what the manual promises for them.

const Habit := preload("habit.gd")

## `load` is in the same process, and `restart` in a second one. `elsewhere` is a restart from a
## save that was made in another level.
const OPERATIONS: Array[String] = ["reset", "respawn", "return", "load", "restart", "elsewhere"]
## Each kind is also played under the default policy.
const PRESETS_BY_KIND := {
	"enemy": ["enemy"],
	"boss": ["boss_until_defeated", "boss"],
	"prop": ["destructible_prop"],
	"pickup": ["unique_pickup"],
	"chest": ["chest"],
	"door": ["shortcut"],
	"puzzle": ["puzzle"],
	"spawner": ["enemy"],
	"player": ["player"],
	"npc": ["persistent"],
}
const NEVER_RESET: Array[String] = ["boss", "chest", "persistent", "shortcut", "unique_pickup"]
const RESET_WHILE_ALIVE: Array[String] = ["boss_until_defeated"]
## A living actor with one of these presets returns with its level at its baseline.
const AT_BASELINE: Array[String] = ["boss_until_defeated", "destructible_prop", "enemy"]
const RETURNS: Array[String] = ["return", "elsewhere"]

var id: String
var habit: Habit
var operation: String
var preset: String
## `untouched`, or `during` or `after` with the number of a move.
var moment: String


## An id reads `habit/operation/preset/moment`.
func _init(cell_id: String) -> void:
	id = cell_id
	habit = Habit.new(id.get_slice("/", 0))
	operation = id.get_slice("/", 1)
	preset = id.get_slice("/", 2)
	moment = id.get_slice("/", 3)


static func ids_of(habit_name: String) -> Array[String]:
	var ids: Array[String] = []
	var of := Habit.new(habit_name)
	for each_operation in OPERATIONS:
		for each_preset: String in ["default"] + PRESETS_BY_KIND[of.constant("KIND")]:
			if each_operation == "respawn" and each_preset in NEVER_RESET + RESET_WHILE_ALIVE:
				continue
			for each_moment in _moments(of.moves().size(), each_operation, each_preset):
				ids.append("/".join([habit_name, each_operation, each_preset, each_moment]))
	return ids


static func all_ids() -> Array[String]:
	var ids: Array[String] = []
	for habit_name in Habit.names():
		ids.append_array(ids_of(habit_name))
	return ids


func is_reset() -> bool:
	return operation in ["reset", "respawn"]


func needs_second_process() -> bool:
	return operation in ["restart", "elsewhere"]


## Whether the actor has to go on like a fresh load. Otherwise it has to go on like its twin.
func starts_afresh(is_dead: bool) -> bool:
	if is_reset():
		return preset not in NEVER_RESET and not (is_dead and preset in RESET_WHILE_ALIVE)
	return preset in AT_BASELINE and operation in RETURNS and not is_dead


## Whether the actor has to stand where its level puts it, and otherwise be like its twin.
func is_placed_anew() -> bool:
	return preset == "player" and operation in RETURNS


## The last move often ends the actor, so the one before it shows the most change in a living one.
## To save time, a respawn and a preset are played only where they can make a difference.
static func _moments(moves: int, of_operation: String, of_preset: String) -> Array[String]:
	var moments: Array[String] = ["after%d" % (moves - 1), "during%d" % moves]
	if of_operation != "respawn":
		moments.append("after%d" % moves)
		if of_preset == "default":
			moments.append_array(["untouched", "during1"])
	return moments
