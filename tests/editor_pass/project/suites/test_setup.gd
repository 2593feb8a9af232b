@tool
extends "res://support/editor_test.gd"


func test_the_autoload_adds_itself_by_path_before_the_projects_own() -> void:
	var saved := ConfigFile.new()
	saved.load("res://project.godot")
	check_eq(Array(saved.get_section_keys("autoload")), ["WorldStateSubsystem", "EarlyBird"])
	check_eq(
		saved.get_value("autoload", "WorldStateSubsystem"),
		"*res://addons/wsrf/world_state_subsystem.gd"
	)


func test_the_very_first_import_of_a_project_adds_the_autoload_and_ends_cleanly() -> void:
	var files := {
		"project.godot": 'config_version=5\n[autoload]\nOwn="*res://own.gd"\n',
		"own.gd": "extends Node\n",
		"game.gd": "extends Node\nfunc rest():\n\tWorldStateSubsystem.reset_world(WsrfTags.REST)\n",
	}
	var saved := FileAccess.get_file_as_string(import_project("new", files) + "project.godot")
	check_has(saved, "WorldStateSubsystem=")


func test_settings_are_declared_and_stay_out_of_the_project_file_until_changed() -> void:
	var types := {}
	for property in ProjectSettings.get_property_list():
		if property.name.begins_with("wsrf/"):
			types[property.name] = property.type
	var expected := {
		"wsrf/manifest/path": TYPE_STRING,
		"wsrf/saves/game_version": TYPE_INT,
		"wsrf/capture/providers": TYPE_PACKED_STRING_ARRAY,
		"wsrf/capture/disabled_capturers": TYPE_PACKED_STRING_ARRAY,
		"wsrf/tags/regions": TYPE_PACKED_STRING_ARRAY,
		"wsrf/tags/reasons": TYPE_PACKED_STRING_ARRAY,
	}
	check_eq(types, expected)
	check(not "[wsrf]" in FileAccess.get_file_as_string("res://project.godot"))


func test_every_class_has_an_icon() -> void:
	var extension := ConfigFile.new()
	extension.load("res://addons/wsrf/wsrf.gdextension")
	for type in _public_classes():
		var path: String = extension.get_value("icons", type, "")
		check(not path.is_empty() and load(path) is Texture2D, type)


func test_every_member_is_described_in_the_help() -> void:
	var scripts := EditorInterface.get_script_editor()
	for type in _public_classes():
		scripts.goto_help("class_name:" + type)
		await frames(5)
		var page := _help_page(type)
		check_has(page, "Description", type)
		check(not "currently no description" in page, "%s has a gap:\n%s" % [type, page])
		var members := ClassDB.class_get_method_list(type, true)
		members += ClassDB.class_get_signal_list(type, true)
		members += ClassDB.class_get_property_list(type, true)
		var names := members.map(func(member: Dictionary) -> String: return member.name)
		for member: String in names + Array(ClassDB.class_get_integer_constant_list(type, true)):
			if not member.begins_with("_") and not " " in member:
				check(member in page, "the page of %s lacks %s" % [type, member])
		# The help says nothing of a constant that has no description.
		for constant in ClassDB.class_get_integer_constant_list(type, true):
			var described := RegEx.create_from_string(constant + r"\W+\d+\s+[A-Z][a-z ]")
			check(described.search(page) != null, constant + " has no description")


func test_the_help_names_the_classes_of_arguments() -> void:
	EditorInterface.get_script_editor().goto_help("class_name:WsrfSubsystem")
	await frames(5)
	var page := _help_page("WsrfSubsystem").replace("\u00a0", " ")
	for argument: String in ["actor: Node", "node: Node", "options: WsrfSaveOptions"]:
		check_has(page, argument)
	for argument: String in ["actor", "node", "options"]:
		check(argument + ": Variant" not in page, argument)


func test_the_autoloads_help_page_leads_to_members_that_exist() -> void:
	# An editor without a window makes no help pages for scripts.
	var source := FileAccess.get_file_as_string("res://addons/wsrf/world_state_subsystem.gd")
	var link := RegEx.create_from_string(r"\[(method|signal) (\w+)\.(\w+)\]")
	for found in link.search_all(source):
		var is_method := found.strings[1] == "method"
		var has := ClassDB.class_has_method if is_method else ClassDB.class_has_signal
		check(has.call(found.strings[2], found.strings[3]), found.strings[0])


func test_an_export_holds_a_fresh_manifest_and_none_of_the_editors_files() -> void:
	var level := write_level([["Rat", write_actor("rat.tscn")]])
	set_setting(MANIFEST_SETTING, stem + "manifest.tres")
	var preset := (
		'[preset.0]\nname="Pack"\nplatform="Linux"\nrunnable=false\ninclude_filter=""\n'
		+ 'exclude_filter=""\nexport_filter="%s"\nexport_files=PackedStringArray("%s")\n'
		+ "[preset.0.options]\nbinary_format/embed_pck=false\n"
	)
	var archive := ProjectSettings.globalize_path("user://export.zip")
	for filter: String in ["scenes", "all_resources"]:
		var presets := FileAccess.open("res://export_presets.cfg", FileAccess.WRITE)
		presets.store_string(preset % [filter, level])
		presets.close()
		var result := run_godot(["--export-pack", "Pack", archive])
		check_eq(result.exit_code, 0, result.output)
		var zip := ZIPReader.new()
		zip.open(archive)
		var files := Array(zip.get_files())
		var manifest := stem.trim_prefix("res://") + "manifest.tres"
		check_eq(files.count(manifest), 1, filter)
		check_has(zip.read_file(manifest).get_string_from_utf8(), '"Rat"')
		check_has(files, "addons/wsrf/world_state_subsystem.gd")
		for part: String in ["addons/wsrf/editor", "addons/wsrf/cli", ".svg"]:
			check_eq(files.filter(func(file: String) -> bool: return part in file), [], filter)
	DirAccess.remove_absolute("res://export_presets.cfg")


func _public_classes() -> Array:
	var is_public := func(type: String) -> bool:
		return ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION
	return Array(ClassDB.get_class_list()).filter(is_public)


func _help_page(type: String) -> String:
	var page := EditorInterface.get_script_editor().find_children(type, "EditorHelp", true, false)
	return page[0].find_children("*", "RichTextLabel", true, false)[0].get_parsed_text()
