extends RefCounted

var damage := 1


func _wsrf_migrate(values: Dictionary, from_version: int) -> Dictionary:
	return {"damage": values["dmg"] + from_version}
