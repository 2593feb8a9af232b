extends RefCounted
## The two policies that the generated scenes name. A run puts its own in their place in the
## resource cache, so that one scene file serves every preset.

const OF_ACTOR := "res://matrix/scenes/policies/actor.tres"
## The policy of the parts that are actors, and of all that stands around the actor.
const OF_OTHERS := "res://matrix/scenes/policies/others.tres"
## A reset for one of these reasons puts the actor's surroundings back too.
const REASONS_FOR_ALL: PackedStringArray = ["Rest", "PlayerDeath", "EncounterRestart"]
## A reset for this reason leaves the surroundings alone.
const REASON_FOR_ACTOR := "Region"

var _of_actor: WsrfResetPolicy
var _of_others: WsrfResetPolicy


## If the actor is to start afresh, its surroundings have to come back at their baselines as well.
func use(preset: String, afresh: bool) -> void:
	_of_actor = WsrfResetPolicy.new()
	if preset != "default":
		_of_actor = load("res://addons/wsrf/presets/%s.tres" % preset).duplicate()
	_of_actor.take_over_path(OF_ACTOR)
	_of_others = WsrfResetPolicy.new()
	_of_others.reset_triggers = REASONS_FOR_ALL
	if afresh:
		_of_others.on_return = WsrfResetPolicy.RETURN_AT_BASELINE
	_of_others.take_over_path(OF_OTHERS)


## A reason that both the actor and its surroundings answer.
func reason_for_all() -> String:
	for reason in REASONS_FOR_ALL:
		if "WSRF.Reset." + reason in _of_actor.reset_triggers:
			return reason
	return ""
