extends Node


func rest_save_and_continue() -> void:
	await WorldStateSubsystem.reset_world(WsrfTags.REST).wait()
	await WorldStateSubsystem.save_game("user://slot1.save").wait()
	await WorldStateSubsystem.continue_game("user://slot1.save").wait()
