extends "fixtures/action_test.gd"
## Warnings of a death that WSRF cannot finish. A warning that the suite does not expect fails it.

const EDITOR_BINARY_ONLY := true
const Mortal := preload("fixtures/mortal.gd")
const METHODS := {
	"die_by_handler": "_on_animation_finished",
	"die_by_sprite": "_remove",
	"die_by_key": "_remove",
}


func test_a_departure_warns() -> void:
	await _start_dying("Left", "enemy")
	level.free()


func test_a_rest_warns_of_a_boss() -> void:
	await _start_dying("Rested", "boss_until_defeated")
	rest()


func test_a_save_warns_of_a_boss() -> void:
	await _start_dying("Saved", "boss_until_defeated")
	check_eq(WorldStateSubsystem.save_to_file("user://missed_death.save"), OK)


func test_a_rest_is_meant_to_bring_back_an_enemy() -> void:
	await _start("Enemy", "enemy", METHODS.keys())
	check_eq(rest().respawned, METHODS.size())


func test_nothing_is_lost_in_another_animation_or_by_an_actor_that_returns_as_left() -> void:
	await _start("Swinging", "boss_until_defeated", ["play_another"])
	level.free()
	await _start("Lasting", "persistent", ["die_by_handler"])
	check(actor("Lasting_die_by_handler/Player").is_playing())
	level.free()


func _start_dying(prefix: String, preset: String) -> void:
	await _start(prefix, preset, METHODS.keys())
	for death: String in METHODS:
		expect_warning('"%s_%s": its animation leads to %s()' % [prefix, death, METHODS[death]])


func _start(prefix: String, preset: String, habits: Array) -> void:
	_level_key += prefix
	_cast = {}
	for habit: String in habits:
		_cast["%s_%s" % [prefix, habit]] = {"preset": preset}
	level = build()
	for name: String in _cast:
		actor(name).set_script(Mortal)
		# WSRF warns once for each scene.
		actor(name).scene_file_path = ""
	await enter(level)
	for habit: String in habits:
		actor("%s_%s" % [prefix, habit]).call(habit)
	await frames(5)
