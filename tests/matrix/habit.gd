extends RefCounted
## One file of `habits/`, and the files that are generated from it.

const FOLDER := "res://matrix/habits"
const SCENES := "res://matrix/scenes"

var name: String
var source: GDScript


func _init(habit_name: String) -> void:
	name = habit_name
	source = load("%s/%s.gd" % [FOLDER, name])


## The sorted names of the scripts in a folder.
static func names(folder := FOLDER) -> Array[String]:
	var found: Array[String] = []
	for file in ResourceLoader.list_directory(folder):
		if file.ends_with(".gd"):
			found.append(file.get_basename())
	found.sort()
	return found


func constant(constant_name: String) -> Variant:
	return source.get_script_constant_map().get(constant_name)


func moves() -> Array:
	return source.moves()


func actor_path() -> String:
	return "%s/%s.tscn" % [SCENES, name]


func level_path() -> String:
	return "%s/levels/%s.tscn" % [SCENES, name]
