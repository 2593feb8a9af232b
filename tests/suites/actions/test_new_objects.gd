extends "fixtures/wait_test.gd"
## The waits of objects that play has given an actor.

const Errand := preload("fixtures/errand.gd")


func test_a_short_wait_is_finished_before_its_level_leaves() -> void:
	await _open_with_job()
	_job().run(tree, Worker.Story.deeds)
	tree.create_timer(2.0).timeout.connect(_job().count)
	await leave_and_return()
	check_eq(_job().runs, 2)
	await seconds(3.0)
	check_eq(_job().runs, 2, "and no more")


func test_a_save_finishes_it_too() -> void:
	await _open_with_job()
	_job().run(tree, Worker.Story.deeds)
	load_snapshot(snapshot())
	check_eq(_job().runs, 1)


func test_a_load_ends_it() -> void:
	await _open_with_job()
	var save := snapshot()
	var kept := _job()
	kept.run(tree, Worker.Story.deeds)
	load_snapshot(save)
	await seconds(2.0)
	check_eq([_job().runs, times("object")], [0, 0])


func test_a_wait_that_is_lost_is_named() -> void:
	await _open_with_job()
	_job().run_on(actor().poked)
	expect_warning("run_on() is still awaiting poked")
	snapshot()
	actor().poked.emit()


func _open_with_job() -> void:
	await open({"One": {"script": Errand, "preset": "persistent"}})
	actor().jobs.append({"job": Errand.Job.new()})


func _job() -> RefCounted:
	return actor().jobs[0].job
