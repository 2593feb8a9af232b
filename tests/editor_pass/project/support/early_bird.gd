extends Node
## An autoload of the project's own that names WSRF's before the addon has added it.


func is_idle() -> bool:
	return WorldStateSubsystem.get_reset_operation_state() == WsrfSubsystem.PHASE_IDLE
