extends Resource
## An inventory that is shared as a resource file.

@export var items: Array[String] = []


func add(item):
	items.append(item)
	emit_changed()


func clear():
	items.clear()
	emit_changed()
