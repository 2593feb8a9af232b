extends Resource
## Hit points that are kept in a resource file.

signal no_health

@export var max_health := 1

var health := 1:
	set(value):
		health = value
		emit_changed()
		if health <= 0:
			no_health.emit()


static func build(resource):
	resource.max_health = 3
