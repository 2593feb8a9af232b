extends Node
## Changes the policy of one actor in play.


## From now on a rest skips this actor. Others that share its preset are not affected.
func protect(state: WsrfStateNode) -> void:
	var old: WsrfResetPolicy = state.reset_policy
	var policy: WsrfResetPolicy = old.duplicate() if old else WsrfResetPolicy.new()
	policy.reset_triggers = [WsrfTags.PLAYER_DEATH]
	state.reset_policy = policy
