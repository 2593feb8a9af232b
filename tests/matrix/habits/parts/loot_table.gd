extends Resource
## A list of prizes from which each can be drawn only once.

@export var prizes := PackedStringArray()


func draw():
	if prizes.is_empty():
		return "dust"
	var index := randi() % prizes.size()
	var prize := prizes[index]
	prizes.remove_at(index)
	return prize


static func build(resource):
	resource.prizes = PackedStringArray(["medkit", "fuse", "rope", "flare", "map", "battery"])
