extends CharacterBody3D
## A knight whose only state is the node that its AnimationTree is playing.

const KIND := "enemy"
const Kit := preload("parts/kit.gd")

var health := 2
var swings := 0

@onready var playback = $AnimationTree["parameters/playback"]


func provoke():
	if playback.get_current_node() == "idle":
		playback.travel("attack")


func take_damage():
	health -= 1
	playback.travel("attack" if health > 0 else "die")


func _strike():
	swings += 1


static func build(actor):
	Kit.body(actor)
	Kit.animation(actor, "idle", 1.0, {"Mesh:position:y": [0.0, 0.1, 0.0]}, {}, true)
	Kit.animation(actor, "attack", 0.7, {"Mesh:rotation:y": [0.0, 1.5, 0.0]}, {0.35: "_strike"})
	Kit.animation(actor, "die", 1.0, {"Mesh:rotation:x": [0.0, 1.5]}, {0.95: "queue_free"})
	var machine := AnimationNodeStateMachine.new()
	for clip in ["idle", "attack", "die"]:
		var state := AnimationNodeAnimation.new()
		state.animation = clip
		machine.add_node(clip, state)
	for pair in [["Start", "idle"], ["idle", "attack"], ["attack", "idle"], ["idle", "die"]]:
		var link := AnimationNodeStateMachineTransition.new()
		if pair[1] == "idle":
			link.advance_mode = AnimationNodeStateMachineTransition.ADVANCE_MODE_AUTO
		if pair[0] == "attack":
			link.switch_mode = AnimationNodeStateMachineTransition.SWITCH_MODE_AT_END
		machine.add_transition(pair[0], pair[1], link)
	var properties := {"tree_root": machine, "anim_player": ^"../AnimationPlayer"}
	Kit.add(actor, AnimationTree.new(), "AnimationTree", properties)


static func moves():
	var strike = func(actor, _level): actor.take_damage()
	return [func(actor, _level): actor.provoke(), strike, strike]
