extends "fixtures/wait_test.gd"
## The presets for what fights and breaks restore in place, and come back with their level.

const CAST := {
	"Enemy": {"preset": "enemy"},
	"Prop": {"preset": "destructible_prop"},
	"Boss": {"preset": "boss_until_defeated"},
}


func test_a_changed_and_busy_actor_is_restored_without_a_second_ready() -> void:
	await _open_changed()
	for name: String in CAST:
		actor(name).act()
	check_eq([rest().restored, times("ready")], [3, 3])
	await seconds(2.0)
	_check_baseline()


func test_one_that_has_lost_a_node_is_replaced() -> void:
	await _open_changed()
	for name: String in CAST:
		actor(name + "/Timer").free()
	check_eq(rest().respawned, 3)
	_check_baseline()


func test_they_come_back_with_their_level_at_their_baseline() -> void:
	await _open_changed()
	await leave_and_return()
	_check_baseline()


func _open_changed() -> void:
	await open(CAST)
	for name: String in CAST:
		actor(name).steps = 3


func _check_baseline() -> void:
	for name: String in CAST:
		check_progress(name, false, 0)
