@tool
extends "res://support/editor_test.gd"


func test_a_sound_level_has_no_finding() -> void:
	var state := {"extra_properties": PackedStringArray(["rotation_order"])}
	var level := write_level([["Rat", write_actor("rat.tscn", {}, state)]])
	check_eq(Tools.validate_scene(level), [])
	check_eq(Tools.validate_scene(stem + "rat.tscn"), [])
	await open(level)
	check_eq(await _dock_warnings(), "")


func test_a_state_node_or_marker_with_no_parent() -> void:
	await _expect(write_scene("a.tscn", [["State", "WsrfStateNode"]]), ".", "has none")
	await _expect(write_scene("b.tscn", [["Marker", "WsrfLevel"]]), ".", "has none")


func test_two_state_nodes() -> void:
	var nodes := [["Rat", "Node3D"], ["A", "WsrfStateNode"], ["B", "WsrfStateNode"]]
	await _expect(write_scene("rat.tscn", nodes), "B", "already has a WsrfStateNode")


func test_empty_triggers() -> void:
	await _expect(_with_triggers([]), "State", "no reset triggers")


func test_a_malformed_tag_is_quoted_wherever_it_is() -> void:
	await _expect(_with_triggers(["Rest", "Full..Moon"]), "State", '"Full..Moon"')
	var regions := {"regions": PackedStringArray(["A..B"])}
	await _expect(write_actor("a.tscn", {}, regions), "State", '"A..B"')
	await _expect(write_actor("b.tscn", {"metadata/wsrf_regions": "C."}), "State", '"C."')


func test_a_duplicate_id_names_both_actors() -> void:
	var rat := write_actor("rat.tscn")
	var pinned := {"metadata/wsrf_id": "rat"}
	var level := write_level([["First", rat, pinned], ["Second", rat, pinned]])
	_expect_in_file(level, "Second/State", '"Second" claims the same wsrf_id as "First"')
	var root := await open(level)
	await save()
	check_eq(Tools.validate_scene(level), [], "opening and saving fixes it")
	Edits.set_local_id(root.get_node("Second"), "rat")
	await select([root.get_node("Second")])
	check_has(in_inspector("actor_section")[0].warnings.text, "Duplicate id")


func test_an_id_that_every_instance_would_inherit() -> void:
	var pinned := {"metadata/wsrf_id": "rat"}
	await _expect(write_actor("rat.tscn", pinned), "State", "every instance")
	var stain := write_actor("stain.tscn", pinned, {"reset_policy": PRESETS % "unique_pickup"})
	check_eq(Tools.validate_scene(stain), [])


func test_a_property_path_that_matches_nothing() -> void:
	var state := {"extra_properties": PackedStringArray(["rotation_ordr"])}
	await _expect(write_actor("rat.tscn", {}, state), "State", "rotation_order")
	state = {"owned_resources": PackedStringArray(["quest"])}
	_expect_in_file(write_actor("quest.tscn", {}, state), "State", '"quest" in owned_resources')


func test_a_plain_script_variable_is_a_property_in_the_editor_too() -> void:
	var script := write("rat.gd", "extends Node3D\nvar times_killed := 0\n")
	var state := {"excluded_properties": PackedStringArray(["times_killed"])}
	check_eq(Tools.validate_scene(write_actor("rat.tscn", {"script": script}, state)), [])


func test_an_init_with_required_arguments() -> void:
	var script := write("rat.gd", "extends Node3D\nfunc _init(_size, _age = 1):\n\tpass\n")
	await _expect(write_actor("rat.tscn", {"script": script}), "State", "required arguments")
	script = write("mouse.gd", "extends Node3D\nfunc _init(_size = 1):\n\tpass\n")
	check_eq(Tools.validate_scene(write_actor("mouse.tscn", {"script": script})), [])


func test_an_abstract_script() -> void:
	var script := write("beast.gd", "@abstract\nextends Node3D\n")
	_expect_in_file(write_actor("rat.tscn", {"script": script}), "State", "abstract")


func test_a_missing_script_or_scene() -> void:
	_expect_in_file(write_actor("a.tscn", {"script": stem + "gone.gd"}), ".", "gone.gd")
	var level := write_level([["Rat", write_actor("rat.tscn")]])
	var root := await open(level)
	delete(stem + "rat.tscn")
	_expect_in_file(level, ".", "rat.tscn")
	await frames()
	check_has(Tools.describe(root.get_node("Rat")).warnings, 'rat.tscn" is missing')


func test_a_moving_parent_unless_it_is_managed() -> void:
	var nodes := [
		["Cart", "VehicleBody3D"],
		["Cart/Bed", "Node3D"],
		["Cart/Bed/Box", "Node3D"],
		["Cart/Bed/Box/State", "WsrfStateNode"],
	]
	await _expect(write_level(nodes), "Cart/Bed/Box/State", 'VehicleBody3D "Cart"')
	nodes.append(["Cart/State", "WsrfStateNode"])
	check_eq(Tools.validate_scene(write_level(nodes, "managed.tscn")), [])


func test_a_level_with_no_uid() -> void:
	var level := write_scene("level.tscn", [["Level", "Node3D"], ["Mark", "WsrfLevel"]], false)
	await _expect(level, "Mark", "no UID")
	await save()
	check_eq(await _dock_warnings(), "")


func test_a_stale_manifest_until_it_is_rebuilt() -> void:
	var root := await open(write_level([["Rat", write_actor("rat.tscn")], ["Box", "Node3D"]]))
	Tools.rebuild_manifest()
	check_eq(Tools.validate_manifest(), [])
	Edits.give_preset([root.get_node("Box")], null)
	await save()
	check_has(await _dock_warnings(), "stale")
	check_has(Tools.validate_manifest()[0].message, "stale")
	await panels().project_dialog.rebuild_manifest()
	check_eq(await _dock_warnings(), "")
	check_eq(Tools.validate_manifest(), [])


func test_a_scenes_own_mistake_is_not_repeated_for_each_instance() -> void:
	var rat := _with_triggers([])
	var nest := write_scene("nest.tscn", [["Nest", "Node3D"], ["Pup", rat]])
	check_eq(Tools.validate_scene(write_level([["A", rat], ["B", rat], ["Nest", nest]])), [])


func test_a_click_on_a_finding_opens_its_node() -> void:
	var rat := write_actor("rat.tscn")
	var level := write_level([["Cart", "RigidBody3D"], ["Cart/Rat", rat]])
	var dialog := panels().project_dialog
	await dialog.validate()
	check_has(dialog.status.text, "1 finding in")
	dialog.findings.get_root().get_child(0).get_child(0).select(0)
	await frames(5)
	var root := EditorInterface.get_edited_scene_root()
	check_eq(root.scene_file_path, level)
	check_eq(
		Array(EditorInterface.get_selection().get_selected_nodes()), [root.get_node("Cart/Rat")]
	)


func test_the_command_line_prints_a_line_per_finding_and_fails_only_if_there_is_one() -> void:
	var rat := write_actor("rat.tscn")
	write_level([["Rat", rat]])
	var result := run_cli("validate")
	check_eq(result.exit_code, 0, result.output)
	check_eq(result.output.strip_edges().count("\n"), 0, result.output)

	var bad := write_level([["Cart", "RigidBody3D"], ["Cart/A", rat], ["Cart/B", rat]], "bad.tscn")
	result = run_cli("Validate")
	check_eq(result.exit_code, 1)
	var lines: PackedStringArray = result.output.strip_edges().split("\n")
	check_eq(lines.size(), 3, result.output)
	check(lines[1].begins_with(bad + ": Cart/B/State: It is under"), lines[1])

	result = run_cli("valdate")
	check_eq(result.exit_code, 2)
	check_has(result.output, "-- validate")


func _with_triggers(triggers: PackedStringArray) -> String:
	var text := '[gd_resource type="WsrfResetPolicy" format=3]\n[resource]\nreset_triggers = %s\n'
	var policy := write("policy.tres", text % var_to_str(triggers))
	return write_actor("rat.tscn", {}, {"reset_policy": policy})


## The one finding of the file, which the scene dock must show too.
func _expect(scene: String, node: String, part: String) -> void:
	_expect_in_file(scene, node, part)
	await open(scene)
	check_has(await _dock_warnings(), part, "the scene dock")


func _expect_in_file(scene: String, node: String, part: String) -> void:
	var findings := Tools.validate_scene(scene)
	if check_eq(findings.size(), 1, str(findings)):
		check_eq([findings[0].file, findings[0].node], [scene, node])
		check_has(findings[0].message, part)


## The tooltips of the warning signs in the scene dock.
func _dock_warnings() -> String:
	await seconds(1.2)
	var dock: Control = tree.root.find_children("*", "SceneTreeDock", true, false)[0]
	var editor := dock.find_children("*", "SceneTreeEditor", true, false).filter(
		func(control: Control) -> bool: return control.is_visible_in_tree()
	)
	var item: TreeItem = editor[0].find_children("*", "Tree", true, false)[0].get_root()
	var found := ""
	while item != null:
		for button in item.get_button_count(0):
			var tip := item.get_button_tooltip_text(0, button)
			if "configuration warning" in tip and "Wsrf" in item.get_tooltip_text(0):
				found += " ".join(tip.replace("\n", " ").split(" ", false))
		item = item.get_next_in_tree()
	return found
