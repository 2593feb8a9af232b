extends "../capture/fixtures/actor_test.gd"
## WSRF compares most values where they lie in the engine's memory, and no change may escape that.


class Flincher:
	extends Node2D
	var bruises := 0
	var health := 10:
		set = _set_health

	func _set_health(value: int) -> void:
		health = value
		$Clock.start()


func test_a_change_in_any_bit_of_a_number_is_undone() -> void:
	var area := place(Area2D.new())
	await begin()
	for bit in 32:
		area.collision_mask ^= 1 << bit
		area.process_priority = -(1 << bit) if bit == 31 else 1 << bit
		rest()
		check_eq([area.collision_mask, area.process_priority], [1, 0], "bit %d" % bit)


func test_each_choice_that_shares_a_word_with_others_is_undone() -> void:
	var node := place(Node.new())
	await begin()
	for mode in range(1, Node.PROCESS_MODE_DISABLED + 1):
		node.process_mode = mode
		rest()
		check_eq(node.process_mode, Node.PROCESS_MODE_INHERIT, "mode %d" % mode)


func test_a_place_that_was_given_as_a_transform_is_undone() -> void:
	var node := place(Node2D.new())
	await begin()
	node.transform = Transform2D(1.0, Vector2(3, 4))
	rest()
	check_eq(node.transform, Transform2D.IDENTITY)


func test_a_group_that_has_taken_the_place_of_another_is_undone() -> void:
	var node := place(Node.new())
	node.add_to_group("asleep")
	await begin()
	node.remove_from_group("asleep")
	node.add_to_group("awake")
	rest()
	check_eq(node.get_groups(), [&"asleep"])


func test_what_a_named_setter_starts_in_another_component_is_stopped() -> void:
	var actor := Flincher.new()
	var clock := Timer.new()
	clock.name = "Clock"
	actor.add_child(clock)
	place(actor)
	await begin()
	actor.bruises = 1
	actor.health = 9
	clock.stop()
	rest()
	check_eq([actor.bruises, actor.health, clock.is_stopped()], [0, 10, true])
