extends Node
## A state machine whose states are its children.

@export var initial_state: Node

var current: Node
var states := {}


func _ready():
	for child in get_children():
		states[child.name.to_lower()] = child
		child.finished.connect(change_to)
	await owner.ready
	current = initial_state
	current.enter()


func _physics_process(delta):
	if current:
		current.update(delta)


func change_to(state_name):
	current = states[state_name]
	current.enter()
