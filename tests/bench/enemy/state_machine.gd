extends Node
## Runs one of its children, which are the states.

const State := preload("states/state.gd")

@export var first: State

var states: Array[State] = []
var current: State
var previous: State


func _physics_process(delta: float) -> void:
	var next := current.update(delta)
	if next != null:
		change_to(next)


func start(enemy: Node) -> void:
	for state: State in get_children():
		states.append(state)
		state.enemy = enemy
		state.requested.connect(change_to.bind(state))
	change_to(first)


func change_to(state: State) -> void:
	previous = current
	current = state
	state.enter()
