extends "res://suites/reset/fixtures/world_test.gd"
## The names, numbers and defaults that games are written against.

const REASONS := [
	WsrfTags.REST,
	WsrfTags.PLAYER_DEATH,
	WsrfTags.CHECKPOINT,
	WsrfTags.REGION,
	WsrfTags.ENCOUNTER_RESTART,
	WsrfTags.MANUAL,
]
const AT_BASELINE := {"on_return": WsrfResetPolicy.RETURN_AT_BASELINE}
const AUTOMATIC := WsrfResetPolicy.STRATEGY_AUTOMATIC
const DEFAULT_POLICY := {
	"reset_triggers": REASONS,
	"persistence_mode": WsrfResetPolicy.MODE_RESETTABLE,
	"restore_strategy": WsrfResetPolicy.STRATEGY_AUTOMATIC_THEN_INTERFACE,
	"runtime_actor_behavior": WsrfResetPolicy.RUNTIME_REMOVE_ON_MATCHING_RESET,
	"recreate": WsrfResetPolicy.RECREATE_IF_INCOMPLETE,
}


func test_autoload_is_a_script_that_extends_the_native_subsystem() -> void:
	check_eq(tree.root.get_node("WorldStateSubsystem"), world)
	check_eq(world.get_class(), "WsrfSubsystem")
	check_eq(world.get_script().resource_path, "res://addons/wsrf/world_state_subsystem.gd")
	check_eq(world.get_reset_operation_state(), WsrfSubsystem.PHASE_IDLE)


func test_classes_have_their_bases() -> void:
	var by_base := {
		"Node": "WsrfSubsystem WsrfStateNode WsrfLevel",
		"Resource": "WsrfResetPolicy WsrfWorldManifest",
		"RefCounted":
		"WsrfResetRequest WsrfResetReport WsrfRegistrationOptions WsrfCapturer WsrfCapturerProvider",
	}
	for base: String in by_base:
		for type: String in by_base[base].split(" "):
			check_eq(ClassDB.get_parent_class(type), base, type)


func test_subsystem_constants_count_from_zero_in_named_enums() -> void:
	var phases := (
		"IDLE PREPARING REMOVING_RUNTIME_ACTORS RESPAWNING_MISSING_ACTORS RESTORING_AUTOMATIC_STATE"
		+ " RESTORING_ATTACHMENTS RESTORING_CUSTOM_STATE FINALIZING"
	)
	var presences := "UNKNOWN LOADED DESTROYED STREAMED_OUT REMOVED DETACHED"
	check_eq(_check_enum("WsrfSubsystem", "PHASE_", phases), "Phase")
	check_eq(_check_enum("WsrfSubsystem", "PRESENCE_", presences), "Presence")


func test_state_node_constants_count_from_zero_in_named_enums() -> void:
	_check_enum("WsrfStateNode", "ORIGIN_", "AUTO PLACED RUNTIME_SPAWNED")


func test_no_scope_has_the_number_that_older_scenes_store_for_everything() -> void:
	var names := ClassDB.class_get_enum_constants("WsrfStateNode", "CaptureScope")
	check_eq(names, ["SCOPE_STANDARD", "SCOPE_EXPORTED", "SCOPE_LISTED"])
	var number_of := func(name): return ClassDB.class_get_integer_constant("WsrfStateNode", name)
	check_eq(Array(names).map(number_of), [0, 1, 3])


func test_policy_constants_count_from_zero_in_named_enums() -> void:
	var behaviors := "REMOVE_ON_MATCHING_RESET PRESERVE RESTORE_TO_CAPTURED_STATE IGNORE"
	_check_enum("WsrfResetPolicy", "MODE_", "RESETTABLE PERSISTENT ONE_SHOT UNTIL_DESTROYED")
	_check_enum("WsrfResetPolicy", "STRATEGY_", "AUTOMATIC_THEN_INTERFACE AUTOMATIC INTERFACE_ONLY")
	_check_enum("WsrfResetPolicy", "RUNTIME_", behaviors)
	_check_enum("WsrfResetPolicy", "RECREATE_", "IF_INCOMPLETE IF_CHANGED NEVER")


func test_state_node_defaults() -> void:
	var state := WsrfStateNode.new()
	var defaults := {
		"regions": [],
		"reset_policy": null,
		"reset_priority": 0,
		"actor_origin": WsrfStateNode.ORIGIN_AUTO,
		"capture_scope": WsrfStateNode.SCOPE_STANDARD,
		"extra_properties": [],
		"excluded_properties": [],
	}
	_check_values(state, defaults)
	_check_exported(state, defaults.keys())
	state.free()


func test_policy_defaults() -> void:
	_check_values(WsrfResetPolicy.new(), DEFAULT_POLICY)
	_check_exported(WsrfResetPolicy.new(), DEFAULT_POLICY.keys())


func test_level_defaults() -> void:
	var marker := WsrfLevel.new()
	_check_values(marker, {"instance_key": ""})
	_check_exported(marker, ["instance_key"])
	marker.free()


func test_request_defaults() -> void:
	var request := WsrfResetRequest.new()
	_check_values(request, {"reason": "", "region": "", "initiator": null, "context": ""})
	_check_values(request, {"include_child_regions": true, "container_context": ""})


func test_registration_options_defaults() -> void:
	var options := WsrfRegistrationOptions.new()
	_check_values(options, {"id": "", "regions": [], "policy": null, "reset_priority": 0})
	check_eq(options.actor_origin, WsrfStateNode.ORIGIN_AUTO)


func test_presets_differ_from_the_default_only_as_listed() -> void:
	var presets := {
		"enemy": AT_BASELINE.merged({"reset_triggers": [REASONS[0], REASONS[1], REASONS[3]]}),
		"destructible_prop": AT_BASELINE.merged({"reset_triggers": [REASONS[0], REASONS[3]]}),
		"puzzle": {"reset_triggers": [WsrfTags.ENCOUNTER_RESTART]},
		"shortcut": PERSISTENT.merged({"restore_strategy": AUTOMATIC}),
		"unique_pickup": ONE_SHOT,
		"chest": ONE_SHOT,
		"boss": ONE_SHOT,
		"boss_add": {"reset_triggers": [WsrfTags.ENCOUNTER_RESTART], "restore_strategy": AUTOMATIC},
		"summoned_ally": PRESERVED.merged({"restore_strategy": AUTOMATIC}),
	}
	for preset: String in presets:
		var policy := load("res://addons/wsrf/presets/%s.tres" % preset) as WsrfResetPolicy
		_check_values(policy, presets[preset].merged(DEFAULT_POLICY), preset)


func test_signals_name_their_arguments() -> void:
	var by_arguments := {
		"request": "world_reset_started region_reset_started",
		"request report": "world_reset_completed region_reset_completed",
		"phase request": "reset_phase_started reset_phase_completed",
		"stable_id request": "actor_reset_started actor_reset_completed",
		"stable_id actor": "actor_respawned",
		"stable_id presence": "actor_presence_changed",
		"report": "snapshot_imported",
	}
	for arguments: String in by_arguments:
		for name: String in by_arguments[arguments].split(" "):
			check_eq(_arguments_of("WsrfSubsystem", name), arguments, name)
	check_eq(_arguments_of("WsrfStateNode", "reset_started"), "request")
	check_eq(_arguments_of("WsrfStateNode", "reset_completed"), "request")
	check_eq(_arguments_of("WsrfResetReport", "completed"), "report")


func test_tags_and_ids_are_strings_in_every_signature() -> void:
	for method in ClassDB.class_get_method_list("WsrfSubsystem", true):
		for argument: Dictionary in method.args:
			if argument.name in ["region", "reason", "stable_id", "container_id"]:
				check_eq(argument.type, TYPE_STRING, "%s(%s)" % [method.name, argument.name])
		if method.name in ["register_actor", "get_stable_id", "get_container_id"]:
			check_eq(method["return"].type, TYPE_STRING, method.name)


## Returns the enum's name.
func _check_enum(type: String, prefix: String, suffixes: String) -> String:
	var names := Array(suffixes.split(" ")).map(func(suffix): return prefix + suffix)
	for index in names.size():
		check_eq(ClassDB.class_get_integer_constant(type, names[index]), index, names[index])
	var enum_name := ClassDB.class_get_integer_constant_enum(type, names[0])
	check_eq(ClassDB.class_get_enum_constants(type, enum_name), names, prefix)
	return enum_name


func _check_values(object: Object, values: Dictionary, what := "") -> void:
	for key: String in values:
		check_eq(object[key], values[key], "%s %s" % [what, key])


func _check_exported(object: Object, names: Array) -> void:
	var exported := object.get_property_list().filter(
		func(property): return property.usage & PROPERTY_USAGE_DEFAULT == PROPERTY_USAGE_DEFAULT
	)
	for name: String in names:
		check(exported.any(func(property): return property.name == name), name + " is exported")


func _arguments_of(type: String, signal_name: String) -> String:
	var arguments: Array = ClassDB.class_get_signal(type, signal_name).args
	return " ".join(arguments.map(func(argument): return argument.name))
