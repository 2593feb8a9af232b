extends "fixtures/churn_test.gd"
## The long run holds the same work to a flat resident size.


func test_runtime_actors_leave_no_record_or_object_behind() -> void:
	var level := await open()
	await churn_runtime_actors(level, BATCH)
	var before := records_and_objects()
	await churn_runtime_actors(level, 2 * BATCH)
	check_eq(records_and_objects(), before)
	check_eq(before[0], 8)


func test_stream_cycles_leave_no_record_or_object_behind() -> void:
	await churn_levels(3)
	await churn_levels(3)
	var before := records_and_objects()
	await churn_levels(30)
	check_eq(records_and_objects(), before)
	check_eq(before[0], 9)
