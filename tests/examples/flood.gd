extends Node
## Resets one region for a reason of the game's own.


func make_request() -> WsrfResetRequest:
	var request := WsrfResetRequest.new()
	request.reason = "Flood"
	request.region = "Dungeon"
	request.include_child_regions = false
	request.initiator = self
	return request


func flood() -> void:
	var report: WsrfResetReport = await WorldStateSubsystem.request_reset(make_request()).wait()
	for warning: String in report.warnings:
		push_warning(warning)


func flood_behind_a_bar(bar: ProgressBar) -> void:
	var request := make_request()
	request.frame_budget_ms = 2.0
	var report := WorldStateSubsystem.request_reset(request)
	while report.is_pending():
		bar.ratio = report.progress
		await get_tree().process_frame
	bar.ratio = 1.0


func explain(actor: Node) -> String:
	var id := WorldStateSubsystem.get_stable_id(actor)
	return WorldStateSubsystem.explain_reset(id, make_request())
