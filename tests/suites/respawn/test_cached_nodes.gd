extends "fixtures/barracks_test.gd"
## Engine nodes outside an actor that keep one of its nodes find the new one.


func test_an_animation_player_moves_a_respawned_platform() -> void:
	place(Node3D.new(), "Platform")
	_add_player().autoplay = "sway"
	await begin()
	await _check_that_it_sways()


func test_an_animation_tree_moves_a_respawned_platform() -> void:
	place(Node3D.new(), "Platform")
	_add_player()
	var blend: AnimationTree = add(level, "Tree", AnimationTree.new())
	blend.tree_root = AnimationNodeAnimation.new()
	blend.tree_root.animation = "sway"
	blend.anim_player = "../Player"
	await begin()
	await _check_that_it_sways()


func test_a_player_that_does_not_animate_the_actor_keeps_its_caches() -> void:
	add(level, "Platform")
	place(Node3D.new())
	var player := _add_player()
	await begin()
	player.caches_cleared.connect(Journal.note.bind("cleared"))
	await respawn(["Actor"])
	check_eq(Journal.take("cleared"), [])


func test_a_remote_transform_that_was_aimed_after_the_first_respawn_finds_the_new_node() -> void:
	place(Node2D.new())
	var remote: RemoteTransform2D = add(level, "Remote", RemoteTransform2D.new())
	await begin()
	await respawn(["Actor"])
	remote.remote_path = "../Actor"
	await respawn(["Actor"])
	remote.position.x = 5
	await frames()
	check_eq(at("Actor").position.x, 5.0)


func test_a_bone_attachment_follows_the_new_skeleton() -> void:
	if not OS.is_debug_build():
		# A release template logs these whenever an attachment leaves a bone, without WSRF too.
		allow_error("'skeleton_updated'")
	var skeleton := Skeleton3D.new()
	skeleton.add_bone("hand")
	place(holding("Skeleton", skeleton))
	var attachment: BoneAttachment3D = add(level, "Attachment", BoneAttachment3D.new())
	await begin()
	attachment.external_skeleton = "../Actor/Skeleton"
	attachment.use_external_skeleton = true
	attachment.bone_idx = 0
	await respawn(["Actor"])
	at("Actor/Skeleton").set_bone_pose_position(0, Vector3(3, 0, 0))
	await frames(2)
	check_near(attachment.global_position.x, 3.0)


func test_a_mesh_is_skinned_to_the_new_skeleton() -> void:
	place(holding("Skeleton", Skeleton3D.new()))
	var mesh: MeshInstance3D = add(level, "Mesh", MeshInstance3D.new())
	mesh.skeleton = "../Actor/Skeleton"
	await begin()
	var old := mesh.get_skin_reference()
	await respawn(["Actor"])
	check(mesh.get_skin_reference() not in [null, old])


func test_a_screen_enabler_controls_the_new_node() -> void:
	var actor := place(Node2D.new())
	state_of(actor).excluded_properties = ["process_mode"]
	var enabler: Node = add(level, "Enabler", VisibleOnScreenEnabler2D.new())
	enabler.position.x = 1e6
	await begin()
	enabler.enable_node_path = "../Actor"
	await respawn(["Actor"])
	check_eq(at("Actor").process_mode, Node.PROCESS_MODE_DISABLED)


func test_a_texture_shows_the_new_viewport() -> void:
	await open(FOLDER + "quarry.tscn")
	for turn in 2:
		await respawn(["Statue"])
		check_eq(at("Screen").texture.get_width(), 24)


func _add_player() -> AnimationPlayer:
	var sway := Animation.new()
	sway.length = 60.0
	sway.track_set_path(sway.add_track(Animation.TYPE_VALUE), "Platform:position:x")
	sway.track_insert_key(0, 0.0, 0.0)
	sway.track_insert_key(0, 60.0, 600.0)
	var library := AnimationLibrary.new()
	library.add_animation("sway", sway)
	var player: AnimationPlayer = add(level, "Player", AnimationPlayer.new())
	player.add_animation_library("", library)
	return player


func _check_that_it_sways() -> void:
	await frames(3)
	for turn in 2:
		await respawn(["Platform"])
		await frames(2)
		var before: float = at("Platform").position.x
		await frames(2)
		check(at("Platform").position.x > before, "it moves")
