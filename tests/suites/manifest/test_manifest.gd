extends WsrfTest
## How a game uses a manifest. The editor pass tests how one is built.

const MANIFEST := "res://suites/manifest/fixtures/manifest.tres"


func test_actors_of_a_level_that_never_loaded_are_known_and_counted() -> void:
	_play(MANIFEST, "known_before_loading")


func test_a_level_takes_over_its_entries() -> void:
	_play(MANIFEST, "taken_over_by_the_level")


func test_a_policy_comes_from_the_state_node_and_else_from_the_manifest() -> void:
	_play(MANIFEST, "policy_falls_back_to_the_entry")


func test_an_entry_that_its_level_does_not_hold_is_dropped_and_never_respawned() -> void:
	_play(MANIFEST, "deleted_actor_is_dropped")


func test_a_blank_path_means_no_manifest() -> void:
	_play(" ", "nothing_listed")


func test_a_missing_or_foreign_file_is_a_warning_and_the_game_goes_on() -> void:
	_play("res://no_such_manifest.tres", "not_a_manifest")
	_play("res://addons/wsrf/presets/enemy.tres", "not_a_manifest")


func test_a_damaged_entry_costs_only_itself() -> void:
	var manifest := WsrfWorldManifest.new()
	manifest.levels = load(MANIFEST).levels.duplicate(true)
	var actors: Dictionary = manifest.levels.values()[0]
	actors["no id"] = actors.values()[0]
	actors["00000000-0000-4000-8000-000000000000"] = ["Short"]
	manifest.levels["res://other.tscn"] = 7
	ResourceSaver.save(manifest, "user://damaged_manifest.tres")
	_play("user://damaged_manifest.tres", "partly_damaged")


func _play(manifest: String, case: String) -> void:
	var result := run_child("res://suites/manifest/fixtures/with_manifest.gd", [manifest, case])
	check_eq(result.exit_code, 0, result.output)
