extends "../capture/fixtures/actor_test.gd"
## Changes each stored property of each of the engine's node classes, and finds it restored.

const OPTIONAL_MODULES := true
const Changes := preload("fixtures/changes.gd")
const Exceptions := preload("fixtures/exceptions.gd")
## It takes no other value once a property before it has been changed.
const CHANGED_FIRST := ["selected"]
const LEAST_CLASSES := 200
const LEAST_PROPERTIES := 8000

var _changed := 0
## The classes in which each property failed, and at which step.
var _failures := {}


func test_every_stored_property_is_restored_by_a_reset_and_by_a_load() -> void:
	var classes := Exceptions.classes_to_test()
	# The engine complains of many of the values, which make no sense together.
	Engine.print_error_messages = false
	for type in classes:
		await _try_class(type)
	Engine.print_error_messages = true
	Changes.forget_resources()
	print("%d classes, %d properties" % [classes.size(), _changed])
	check_eq(_failures, {})
	check(classes.size() >= LEAST_CLASSES, "%d classes" % classes.size())
	check(_changed >= LEAST_PROPERTIES, "%d properties" % _changed)


func test_an_untouched_node_of_any_class_is_unchanged_and_logs_nothing() -> void:
	if not OS.is_debug_build():
		# A release template logs these whenever a child leaves a container, without WSRF too.
		allow_error("'size_flags_changed'")
		allow_error("'visibility_changed'")
	# These two move themselves in their first frame.
	var is_still := func(type): return type not in ["SoftBody3D", "ParallaxBackground"]
	Engine.print_error_messages = false
	for type in Exceptions.classes_to_test().filter(is_still):
		set_recreate(place(_make(type), type), WsrfResetPolicy.RECREATE_IF_CHANGED)
	tree.root.add_child(level)
	Engine.print_error_messages = true
	await frames()
	var before := level.get_children()
	rest_cleanly()
	var replaced := before.filter(func(node): return not node.is_inside_tree())
	check_eq(replaced.map(func(node): return node.get_class()), [])
	check_eq(rest_and_load_back().warnings, [])


func _make(type: String) -> Node:
	var node: Node = ClassDB.instantiate(type)
	if node is Window:
		node.visible = false
	Changes.prepare(node)
	return node


func _try_class(type: String) -> void:
	level = make_level()
	var node := place(_make(type))
	await begin()
	var properties := Exceptions.without(node, node.get_property_list().filter(Changes.is_stored))
	var first := Changes.values_of(node, properties)
	var early := properties.filter(func(it): return it.name in CHANGED_FIRST)
	for property: Dictionary in early + properties.filter(func(it): return it not in early):
		if Changes.change(node, property, first[property.name]):
			_changed += 1
		else:
			_fail(node, property.name, "takes no other value")
	var changed := Changes.values_of(node, properties)
	var bytes := WorldStateSubsystem.export_persistent_snapshot(true)
	rest()
	_compare(node, properties, first, "reset")
	WorldStateSubsystem.import_persistent_snapshot(bytes)
	_compare(node, properties, changed, "load")
	var container := WorldStateSubsystem.get_container_id(level)
	level.free()
	WorldStateSubsystem.forget_container(container)


func _compare(node: Node, properties: Array, expected: Dictionary, step: String) -> void:
	var found := Changes.values_of(node, properties)
	for name: String in expected:
		if not Changes.is_same(found[name], expected[name]):
			_fail(node, name, step)


func _fail(node: Node, name: String, step: String) -> void:
	_failures.get_or_add("%s (%s)" % [name, step], []).append(node.get_class())
