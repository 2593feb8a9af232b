extends RefCounted
## Writes a scene file node by node. A respawn reads the file, so code-built nodes would not do.

const FOLDER := "user://bench"

var _ids := {}
var _resources := PackedStringArray(["[gd_scene format=3]"])
var _nodes := PackedStringArray()
var _connections := PackedStringArray()


## `kind` is a class name or a scene to instance. The first node is the root. A resource among the
## properties must have a file.
func add(path: String, kind: Variant, properties := {}) -> void:
	var header := '[node name="%s"' % path.get_file()
	if not _nodes.is_empty():
		header += ' parent="%s"' % (path.get_base_dir() if "/" in path else ".")
	header += ' type="%s"]' % kind if kind is String else " instance=%s]" % _text_of(kind)
	_nodes.append(header)
	for name: String in properties:
		_nodes.append("%s = %s" % [name, _text_of(properties[name])])


func add_connection(from: String, signal_name: String, to: String, method: String) -> void:
	var row := '[connection signal="%s" from="%s" to="%s" method="%s"]'
	_connections.append(row % [signal_name, from, to, method])


func save() -> PackedScene:
	var text := "\n".join(_resources + _nodes + _connections) + "\n"
	return load(write(text, "tscn"))


## Returns the file's path. The same text always gets the same one.
static func write(text: String, extension: String) -> String:
	var path := "%s/%s.%s" % [FOLDER, text.md5_text(), extension]
	DirAccess.make_dir_recursive_absolute(FOLDER)
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	return path


func _text_of(value: Variant) -> String:
	if value is not Resource:
		return var_to_str(value)
	if value not in _ids:
		_ids[value] = _ids.size() + 1
		var row := '[ext_resource type="%s" path="%s" id="%d"]'
		_resources.append(row % [value.get_class(), value.resource_path, _ids[value]])
	return 'ExtResource("%d")' % _ids[value]
