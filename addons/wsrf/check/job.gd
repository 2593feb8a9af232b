@tool
extends RefCounted
## What one process of the game is to do, and the folder through which it answers.

## The environment variable that names the folder. An argument would reach the game's own scripts.
const VARIABLE := "WSRF_CHECK_FOLDER"
const FIELDS: Array[StringName] = [&"scene", &"save", &"actions", &"seconds", &"dice", &"luck"]

var folder: String
var scene := ""
## The file that the process saves to, or continues from.
var save := ""
var actions := []
## How long to play before saving. With 0, the process continues the save instead.
var seconds := 0.0
## Seeds the input, and the game's random numbers up to the save or the load.
var dice := 0
## Seeds the game's random numbers after the save or the load.
var luck := 0


func _init(own_folder: String) -> void:
	folder = own_folder


func write() -> void:
	DirAccess.make_dir_recursive_absolute(folder)
	_store("job", FIELDS.map(func(field: StringName) -> Variant: return get(field)))


func read() -> void:
	var values: Array = _load("job")
	for index in FIELDS.size():
		set(FIELDS[index], values[index])


## One byte is written whole, so the other process never reads half of a number.
func write_progress(share: float) -> void:
	FileAccess.open(folder.path_join("progress"), FileAccess.WRITE).store_8(int(share * 255))


func read_progress() -> float:
	var file := FileAccess.open(folder.path_join("progress"), FileAccess.READ)
	return file.get_8() / 255.0 if file and file.get_length() else 0.0


func write_notes(notes: Dictionary) -> void:
	_store("notes", notes)


func read_notes() -> Dictionary:
	var notes: Variant = _load("notes")
	return notes if notes is Dictionary else {}


func _store(name: String, value: Variant) -> void:
	FileAccess.open(folder.path_join(name), FileAccess.WRITE).store_var(value)


func _load(name: String) -> Variant:
	var file := FileAccess.open(folder.path_join(name), FileAccess.READ)
	return file.get_var() if file else null
