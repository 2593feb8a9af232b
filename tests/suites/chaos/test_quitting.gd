extends WsrfTest


func test_quitting_in_any_phase_ends_the_process_cleanly() -> void:
	for phase in range(WsrfSubsystem.PHASE_PREPARING, WsrfSubsystem.PHASE_FINALIZING + 1):
		var child := run_child("res://suites/chaos/fixtures/quit_run.gd", [phase])
		check_eq(child.exit_code, 0, "phase %d\n%s" % [phase, child.output])
