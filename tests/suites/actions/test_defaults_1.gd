extends "fixtures/action_test.gd"
## A game that was written for the first defaults keeps its tweens to itself.


func test_a_reset_finishes_no_action() -> void:
	await open_one("", "ferry")
	actor().wait()
	await seconds(0.5)
	rest()
	await frames(2)
	check(actor().position.x > 100.0, "the endless tween plays on")
	check_eq(actor("One/Timer").timeout.get_connections().size(), 1, "the await is still pending")


func test_leaving_finishes_no_action_and_the_level_gets_no_node() -> void:
	await open_one()
	check_eq(level.get_child_count(true), level.get_child_count())
	actor().wait()
	await leave_and_return()
	check_progress("One", true, 0)
