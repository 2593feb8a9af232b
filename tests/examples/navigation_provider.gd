extends WsrfCapturerProvider
## Offers the game's capturers. List this script in the project setting `wsrf/capture/providers`.

const NavigationCapturer := preload("navigation_capturer.gd")


func _get_provider_id() -> String:
	return "MyGame"


func _get_capturers() -> Array[WsrfCapturer]:
	return [NavigationCapturer.new()]
