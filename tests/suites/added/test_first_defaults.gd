extends "fixtures/hall_test.gd"
## Under the first defaults, nodes that play adds inside an actor are not its state.


func test_reset_leaves_an_added_node_and_a_return_does_not_bring_it_back() -> void:
	await open()
	add(knight, "Mark")
	rest()
	check(knight.has_node("Mark"))
	await leave_and_return()
	check(not knight.has_node("Mark"))
