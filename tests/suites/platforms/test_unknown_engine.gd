extends WsrfTest
## In an engine whose memory WSRF cannot read, it warns once and goes on with public calls.
##
## The proofs run once in a process, so each test plays a method of `mine_run.gd` in a new one.

const RUN := "res://suites/platforms/fixtures/mine_run.gd"
const WRONG_PROBES := "--turn-on=wsrf/debug/wrong_probes"
const WARNING := "in a way that WSRF does not know"


func test_variables_are_reset_after_one_warning_that_names_each_proof() -> void:
	var output := _play("reset")
	for proof in ["instance ids", "arrays", "script variables", "coroutines", "inner classes"]:
		check_has(output, proof)


func test_with_the_right_objects_nothing_warns_and_a_changed_actor_keeps_its_node() -> void:
	_play("keep_the_changed", "right")


func test_variables_are_reset_in_an_actor_that_is_never_recreated() -> void:
	_play("reset_in_place")


func test_variables_return_with_their_level() -> void:
	_play("come_back")


func test_numbers_of_a_script_and_of_its_inner_class_are_saved_and_loaded() -> void:
	_check_saves("numbers")


func test_arrays_that_variables_share_are_saved_and_loaded() -> void:
	_check_saves("arrays")


func test_a_new_object_of_an_inner_class_is_saved_and_loaded() -> void:
	_check_saves("new object")


func test_a_changed_scripted_actor_is_replaced_so_that_its_coroutine_ends() -> void:
	_play("replace_the_changed")


func test_other_actors_keep_their_nodes() -> void:
	_play("keep_the_unchanged_and_the_unscripted")


## In one process, and between engines that WSRF knows and does not.
func _check_saves(part: String) -> void:
	_play("save_and_load", "wrong", part)
	_play("load_save", "wrong", part)
	_play("load_save", "right", part)
	_play("save", "right", part)
	_play("load_save", "wrong", part)


func _play(method: String, probes := "wrong", part := "all") -> String:
	var child := run_child(RUN, [method, part] + ([WRONG_PROBES] if probes == "wrong" else []))
	var what := "%s with the %s objects" % [method, probes]
	if check_eq(child.exit_code, 0, "%s\n%s" % [what, child.output]):
		check_has(child.output, "played " + method)
	# The proofs run before the runner watches the log.
	var counts := [WARNING, "WARNING:", "ERROR:"].map(func(text): return child.output.count(text))
	check_eq(counts, [1, 1, 0] if probes == "wrong" else [0, 0, 0], what + ": the log")
	return child.output
