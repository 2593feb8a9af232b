extends GridContainer
## A panel that makes its own buttons, each of which flips itself and its neighbors.

const KIND := "puzzle"
const Kit := preload("parts/kit.gd")

var grid := []
var buttons := {}
var presses := 0


func _ready():
	for y in 3:
		grid.append([false, false, false])
		for x in 3:
			var cell := Vector2i(x, y)
			var button := Button.new()
			button.pressed.connect(func(): _on_pressed(cell))
			add_child(button)
			buttons[cell] = button
	for cell in [Vector2i(0, 0), Vector2i(2, 1), Vector2i(1, 2)]:
		_flip(cell)


func _flip(cell):
	for step in [Vector2i.ZERO, Vector2i.LEFT, Vector2i.RIGHT, Vector2i.UP, Vector2i.DOWN]:
		var other = cell + step
		if other in buttons:
			grid[other.y][other.x] = not grid[other.y][other.x]
			var color := Color.YELLOW if grid[other.y][other.x] else Color.GRAY
			buttons[other].add_theme_color_override("font_color", color)
			buttons[other].text = "O"


func _on_pressed(cell):
	presses += 1
	_flip(cell)
	if grid.all(func(row): return true not in row):
		get_node("/root/Game").add_score(100 - presses)
		for button in buttons.values():
			button.disabled = true


static func build(actor):
	actor.columns = 3


static func moves():
	return [
		func(actor, _level): actor.buttons[Vector2i(0, 0)].pressed.emit(),
		func(actor, _level): actor.buttons[Vector2i(2, 1)].pressed.emit(),
		func(actor, _level): actor.buttons[Vector2i(1, 2)].pressed.emit(),
	]
