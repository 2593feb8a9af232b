extends Node

var _snapshot := PackedByteArray()


func reach() -> void:
	var snapshot := WorldStateSubsystem.export_persistent_snapshot(true)
	if not snapshot.is_empty():
		_snapshot = snapshot


func go_back() -> void:
	if not _snapshot.is_empty():
		WorldStateSubsystem.import_persistent_snapshot(_snapshot)
