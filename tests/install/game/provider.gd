extends WsrfCapturerProvider
## Only a project setting names this script, and it must still be exported.


func _get_provider_id() -> String:
	Engine.set_meta(&"provider_was_asked", true)
	return "FirstGame"


func _get_capturers() -> Array[WsrfCapturer]:
	return []
