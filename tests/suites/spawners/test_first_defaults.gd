extends "fixtures/spawner_test.gd"
## Under the first defaults, a spawner's wave is runtime actors like any other.


func test_rest_removes_the_first_wave() -> void:
	await open_den("connected")
	check_eq(rest().removed, 2)
	check_eq(healths(), [])
