extends RefCounted
## Describes what a game can name of the addon, one line for each member.

const ADDON := "res://addons/wsrf/"
const PRESETS := ADDON + "presets/"
const HEADINGS := PROPERTY_USAGE_CATEGORY | PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP


static func describe() -> PackedStringArray:
	var lines := _settings() + _presets()
	for type in ClassDB.get_class_list():
		if ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION:
			lines += _native_class(type)
	for entry in ProjectSettings.get_global_class_list():
		if entry.path.begins_with(ADDON):
			lines += _script_class(entry["class"], load(entry.path))
	lines += _script_class("WorldStateSubsystem", WorldStateSubsystem.get_script())
	lines.sort()
	return lines


static func _native_class(type: String) -> PackedStringArray:
	var members := _methods_and_signals(
		ClassDB.class_get_method_list(type, true), ClassDB.class_get_signal_list(type, true)
	)
	for property in ClassDB.class_get_property_list(type, true):
		if not property.usage & HEADINGS:
			members.append(_native_property(type, property))
	for constant in ClassDB.class_get_integer_constant_list(type, true):
		var group := ClassDB.class_get_integer_constant_enum(type, constant, true)
		var label := "const " + constant if group.is_empty() else "enum %s.%s" % [group, constant]
		members.append("%s = %d" % [label, ClassDB.class_get_integer_constant(type, constant)])
	members.append("extends " + ClassDB.get_parent_class(type))
	if ClassDB.can_instantiate(type):
		members.append("new()")
	return _owned_by(type, members)


static func _native_property(type: String, property: Dictionary) -> String:
	var line := "var %s: %s" % [property.name, _type_of(property)]
	if property.usage & PROPERTY_USAGE_STORAGE:
		var default: Variant = ClassDB.class_get_property_default_value(type, property.name)
		return "stored %s = %s" % [line, var_to_str(default)]
	if ClassDB.class_get_property_setter(type, property.name).is_empty():
		return line + " (read-only)"
	# ClassDB keeps the defaults of stored properties only.
	var fresh: Object = ClassDB.instantiate(type)
	line += " = " + var_to_str(fresh.get(property.name))
	if fresh is not RefCounted:
		fresh.free()
	return line


static func _script_class(title: String, script: Script) -> PackedStringArray:
	var members := _methods_and_signals(
		script.get_script_method_list(), script.get_script_signal_list()
	)
	for property in script.get_script_property_list():
		if not property.usage & HEADINGS and not property.name.begins_with("_"):
			members.append("var %s: %s" % [property.name, _type_of(property)])
	var constants := script.get_script_constant_map()
	for constant: String in constants:
		if not constant.begins_with("_"):
			members.append("const %s = %s" % [constant, var_to_str(constants[constant])])
	members.append("extends %s, at %s" % [script.get_instance_base_type(), script.resource_path])
	return _owned_by(title, members)


static func _methods_and_signals(methods: Array, signals: Array) -> PackedStringArray:
	var members := PackedStringArray()
	for method: Dictionary in methods:
		var kind := "func"
		if method.flags & METHOD_FLAG_VIRTUAL:
			kind = "virtual func"
		elif method.name.begins_with("_") or method.name.begins_with("@"):
			continue
		elif method.flags & METHOD_FLAG_STATIC:
			kind = "static func"
		members.append("%s %s -> %s" % [kind, _signature(method), _type_of(method["return"])])
	for description: Dictionary in signals:
		members.append("signal " + _signature(description))
	return members


static func _signature(method: Dictionary) -> String:
	var arguments := PackedStringArray()
	for argument: Dictionary in method.args:
		arguments.append("%s: %s" % [argument.name, _type_of(argument)])
	var first_optional: int = arguments.size() - method.default_args.size()
	for index: int in method.default_args.size():
		arguments[first_optional + index] += " = " + var_to_str(method.default_args[index])
	return "%s(%s)" % [method.name, ", ".join(arguments)]


static func _type_of(value: Dictionary) -> String:
	if not value["class_name"].is_empty():
		return value["class_name"]
	if value.type == TYPE_NIL:
		return "Variant" if value.usage & PROPERTY_USAGE_NIL_IS_VARIANT else "void"
	if value.hint in [PROPERTY_HINT_ARRAY_TYPE, PROPERTY_HINT_DICTIONARY_TYPE]:
		return "%s[%s]" % [type_string(value.type), value.hint_string]
	return type_string(value.type)


static func _settings() -> PackedStringArray:
	var lines := PackedStringArray()
	for setting in ProjectSettings.get_property_list():
		if setting.name.begins_with("wsrf/"):
			var default := var_to_str(ProjectSettings.property_get_revert(setting.name))
			lines.append("setting %s: %s = %s" % [setting.name, _type_of(setting), default])
	return lines


static func _presets() -> PackedStringArray:
	var lines := PackedStringArray()
	for file in ResourceLoader.list_directory(PRESETS):
		var preset := load(PRESETS + file)
		for property in ClassDB.class_get_property_list(preset.get_class(), true):
			if property.usage & PROPERTY_USAGE_STORAGE:
				var value := var_to_str(preset.get(property.name))
				lines.append("preset %s: %s = %s" % [file, property.name, value])
	return lines


static func _owned_by(title: String, members: PackedStringArray) -> PackedStringArray:
	for index in members.size():
		members[index] = "%s: %s" % [title, members[index].replace("\n", " ")]
	return members
