extends "../streaming/fixtures/world_test.gd"
## A setter lets go of an object whose destructor uses the setter's own object.

const WITNESS := """extends %s
var on_free: Callable
func _notification(what):
	if what == NOTIFICATION_PREDELETE:
		on_free.call()
"""


func test_an_initiator_may_use_its_request() -> void:
	await _check_release(WsrfResetRequest.new(), "initiator", "RefCounted")


func test_a_policy_may_use_its_state_node() -> void:
	var level := await open()
	await _check_release(state_of(level.get_node("Rat")), "reset_policy", "WsrfResetPolicy")


func test_a_policy_may_use_its_options() -> void:
	await _check_release(WsrfRegistrationOptions.new(), "policy", "WsrfResetPolicy")


func test_a_thumbnail_may_use_its_options() -> void:
	await _check_release(WsrfSaveOptions.new(), "thumbnail", "Image")


func test_an_object_in_the_info_may_use_its_options() -> void:
	var options := WsrfSaveOptions.new()
	var seen := []
	options.info = {"hero": _witness("RefCounted", func(): seen.append(options.info))}
	options.info = {}
	await frames(2)
	check_eq(seen, [{}])


func _check_release(holder: Object, property: String, type: String) -> void:
	var seen := []
	holder.set(property, _witness(type, func(): seen.append(holder.get(property) == null)))
	holder.set(property, null)
	await frames(2)
	check_eq(seen, [true], "the destructor has run once, and seen the new value")


func _witness(type: String, on_free: Callable) -> Object:
	var script := GDScript.new()
	script.source_code = WITNESS % type
	script.reload()
	var witness: Object = script.new()
	witness.on_free = on_free
	return witness
