extends "fixtures/reach_test.gd"
## An animation that goes on does not set again what it set before.


func test_what_play_wrote_over_a_key_stays() -> void:
	await check_kept("gatehouse", _light_and_put_out, _is_lit)


func test_what_the_setter_of_an_animated_variable_does_to_others_is_undone() -> void:
	await start("gatehouse")
	at("Trap/Player").play("arm")
	await frames(10)
	var place: Vector2 = at("Door").position
	var checkpoint := world.take_checkpoint()
	at("Trap/Player").stop(true)
	await world.restore_checkpoint(checkpoint).wait()
	await frames(3)
	check_eq(at("Door").position, place)


func _light_and_put_out() -> void:
	at("Lamp/Player").play("light")
	await frames(10)
	at("Lamp").is_lit = false


func _is_lit() -> bool:
	return at("Lamp").is_lit
