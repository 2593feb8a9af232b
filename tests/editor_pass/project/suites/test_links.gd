@tool
extends "res://support/editor_test.gd"
## The guide and the demo, in Project > Tools.

const TIMEOUT := 180.0
const LEVEL := """[gd_scene format=3]
[node name="Hall" type="Node3D"]
[node name="WsrfLevel" type="WsrfLevel" parent="."]
[node name="Rat" type="Node3D" parent="."]
[node name="State" type="WsrfStateNode" parent="Rat"]
"""


func test_a_missing_guide_or_demo_says_where_to_get_it() -> void:
	for item: Array in [["Open the Guide", "addons/wsrf/manual/"], ["Run the Demo", "wsrf_demo/"]]:
		choose_tool(item[0])
		check(panels().links.visible)
		check_has(panels().links.dialog_text, "Unpack " + item[1])
		panels().links.hide()


func test_the_demo_runs_and_is_no_part_of_the_game_unless_the_game_starts_with_it() -> void:
	var demo := panels().links.DEMO
	DirAccess.make_dir_recursive_absolute(demo.get_base_dir())
	FileAccess.open(demo, FileAccess.WRITE).store_string(LEVEL)
	choose_tool("Run the Demo")
	check_eq(EditorInterface.get_playing_scene(), demo)
	var tab := panels().debugger.tabs[0]
	await until(func() -> bool: return not tab.reset_button.disabled, "the demo answers")
	EditorInterface.stop_playing_scene()
	await until(func() -> bool: return tab.reset_button.disabled, "it ends")
	check(demo not in Tools.scenes())
	set_setting("application/run/main_scene", demo)
	check(demo in Tools.scenes())
	for path: String in [demo, demo.get_base_dir(), "res://wsrf_demo"]:
		DirAccess.remove_absolute(path)
