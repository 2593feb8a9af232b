extends Area3D
## A bonfire. Each enemy's scene has a WsrfStateNode child with the `enemy` preset.


func _on_body_entered(body: Node3D) -> void:
	if body.is_in_group(&"player"):
		# Inside a physics callback, a reset waits for its turn.
		var report: WsrfResetReport = await WorldStateSubsystem.reset_world(WsrfTags.REST).wait()
		print(report)  # The dead are back, and the living are healed and at their posts.
