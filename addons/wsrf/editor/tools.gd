@tool
extends RefCounted
## The editor's rules, which are native. Their class is internal, so scripts cannot name it.

const NATIVE := &"WsrfEditorTools"


## Brings the `wsrf_id` metadata of an edited scene up to date.
static func pin(root: Node) -> void:
	ClassDB.class_call_static(NATIVE, &"pin", root)


## The edited scene is read once a frame. This makes a change show within the same frame.
static func forget_outline() -> void:
	ClassDB.class_call_static(NATIVE, &"forget_outline")


## `stable_id`, effective `regions`, `warnings`, and an `id_state` that says why an id is missing
## or when it holds. Empty outside the edited scene.
static func describe(node: Node) -> Dictionary:
	return ClassDB.class_call_static(NATIVE, &"describe", node)


## The shipped tags, then the project's.
static func offered_tags(reasons: bool) -> PackedStringArray:
	return ClassDB.class_call_static(NATIVE, &"offered_tags", reasons)


## `key`, by which tags compare, and `error`, which is empty for a valid tag.
static func parse_tag(written: String, reason: bool) -> Dictionary:
	return ClassDB.class_call_static(NATIVE, &"parse_tag", written, reason)


## `ok`, and a `message` that is the save as JSON or else the cause.
static func dump_save(path: String) -> Dictionary:
	return ClassDB.class_call_static(NATIVE, &"dump_save", path)


static func scenes() -> PackedStringArray:
	return ClassDB.class_call_static(NATIVE, &"scenes")


## The name of each scene file, by the container id that it has as a level with no key.
static func level_names() -> Dictionary:
	return ClassDB.class_call_static(NATIVE, &"level_names")


## Each finding has a `file`, a `node` path and a `message`.
static func validate_scene(scene: String) -> Array[Dictionary]:
	return ClassDB.class_call_static(NATIVE, &"validate_scene", scene)


static func validate_manifest() -> Array[Dictionary]:
	return ClassDB.class_call_static(NATIVE, &"validate_manifest")


## `ok` and a `message`.
static func rebuild_manifest() -> Dictionary:
	return ClassDB.class_call_static(NATIVE, &"rebuild_manifest")


static func summary(findings: int, scenes_checked: int) -> String:
	return "%s in %s." % [counted(findings, "finding"), counted(scenes_checked, "scene")]


static func counted(count: int, noun: String) -> String:
	return "%d %s%s" % [count, noun, "" if count == 1 else "s"]


static func sentence(text: String) -> String:
	return text.left(1).to_upper() + text.substr(1)


## A tag without its optional root.
static func short_tag(tag: String) -> String:
	return tag.strip_edges().trim_prefix("WSRF.Reset.").trim_prefix("WSRF.Region.")
