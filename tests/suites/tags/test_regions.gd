extends "res://suites/reset/fixtures/world_test.gd"
## Which regions an actor is in.


func test_actor_with_no_region_is_in_default() -> void:
	var rat := place("Rat")
	place("Bat", {"regions": ["Roof"]})
	await start()
	check_eq(world.get_actor_ids(WsrfTags.DEFAULT_REGION), [id_of(rat)])
	check_has(info(rat).regions, "Default")
	check_counts(rest_in("default"), {"restored": 1})


func test_regions_are_the_state_nodes_plus_own_and_ancestors_metadata() -> void:
	level.set_meta("wsrf_regions", "Keep")
	var wing := add_part("Wing")
	wing.set_meta("wsrf_regions", "East")
	var rat := place("Rat", {"regions": ["Vermin"], "wsrf_regions": "Pantry"}, wing)
	await start()
	for region in ["Keep", "East", "Vermin", "Pantry"]:
		check_eq(world.get_actor_ids(region), [id_of(rat)], region)
	check_eq(info(rat).regions.size(), 4)
	check_eq(world.get_actor_ids("Default"), [])


func test_metadata_is_a_string_or_an_array_of_them() -> void:
	var forms := ["Keep", &"Keep", ["Roof", "Keep"], [&"Keep"], PackedStringArray(["Keep", "Moat"])]
	for index in forms.size():
		place("Rat%d" % index, {"wsrf_regions": forms[index]})
	await start()
	check_counts(rest_in("Keep"), {"restored": forms.size()})


func test_inner_actor_inherits_metadata_but_not_state_node_regions() -> void:
	var crate := place("Crate", {"regions": ["Props"], "wsrf_regions": "Keep"})
	var coin := place("Coin", {}, crate)
	await start()
	check_eq(info(coin).regions, ["Keep"])


func test_runtime_actor_takes_the_regions_of_where_it_spawns() -> void:
	level.set_meta("wsrf_regions", "Arena")
	await start()
	spawn("Add")
	check_counts(rest_in("Arena"), {"removed": 1})


func test_regions_are_read_at_registration_only() -> void:
	var roof := add_part("Roof")
	roof.set_meta("wsrf_regions", "Roof")
	var rat := place("Rat", {"wsrf_regions": "Cellar"})
	await start()
	level.set_meta("wsrf_regions", "Late")
	rat.reparent(roof)
	await frames()
	check_eq(info(rat).regions, ["Cellar"])


func test_set_region_membership_replaces_all_regions_at_once() -> void:
	level.set_meta("wsrf_regions", "Keep")
	var rat := place("Rat", {"regions": ["Cellar"]})
	await start()
	state_of(rat).set_region_membership(["Roof", "Moat"])
	check_eq(world.get_actor_ids("Keep") + world.get_actor_ids("Cellar"), [])
	check_counts(rest_in("Roof"), {"restored": 1})
	check_counts(rest_in("Moat"), {"restored": 1}, "a reset does not undo it")


func test_empty_region_membership_means_default() -> void:
	var rat := place("Rat", {"regions": ["Cellar"]})
	await start()
	state_of(rat).set_region_membership([])
	check_eq(world.get_actor_ids("Default"), [id_of(rat)])


func test_region_membership_survives_a_respawn() -> void:
	var rat := place("Rat", {"regions": ["Cellar"]})
	await start()
	state_of(rat).set_region_membership(["Roof"])
	var id := await kill(rat)
	check_counts(rest_in("Roof"), {"respawned": 1})
	await frames()
	check_eq(world.get_record_info(id).regions, ["Roof"])


func test_actor_ids_are_sorted_and_filtered_by_region() -> void:
	var ids := PackedStringArray()
	for index in 12:
		place("Rat%d" % index, {"regions": ["Keep.Cellar"]})
	var guard := place("Guard", {"regions": ["Keep"]})
	place("Fox", {"regions": ["Keeps"]})
	await start()
	for actor in level.find_children("Rat*", "", false) + [guard]:
		ids.append(id_of(actor))
	ids.sort()
	check_eq(world.get_actor_ids("Keep"), ids)
	check_eq(world.get_actor_ids("Keep", false), [id_of(guard)])
	ids.append(id_of(level.get_node("Fox")))
	ids.sort()
	check_eq(world.get_actor_ids(), ids)


func test_actor_ids_include_the_destroyed() -> void:
	var rat := place("Rat", {"regions": ["Cellar"]})
	await start()
	var id := await kill(rat)
	check_eq(world.get_actor_ids("Cellar"), [id])
