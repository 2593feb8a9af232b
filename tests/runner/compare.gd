extends RefCounted
## Comparisons that answer false where `==` would raise an error over mismatched types.


## Numbers, kinds of string and kinds of array compare by value, whatever their exact type.
static func same(a: Variant, b: Variant) -> bool:
	if _is_list(a) and _is_list(b):
		return _pairwise(Array(a), Array(b), same)
	if _is_text(a) and _is_text(b):
		return str(a) == str(b)
	var comparable := (
		typeof(a) == typeof(b)
		or (_is_number(a) and _is_number(b))
		or (_is_reference(a) and _is_reference(b))
	)
	return comparable and a == b


static func near(a: Variant, b: Variant, tolerance: float) -> bool:
	if _is_number(a) and _is_number(b):
		return absf(a - b) <= tolerance
	var close := func(x: Variant, y: Variant) -> bool: return near(x, y, tolerance)
	if _is_list(a) and _is_list(b):
		return _pairwise(Array(a), Array(b), close)
	if typeof(a) != typeof(b):
		return false
	var parts := _parts(a)
	return same(a, b) if parts.is_empty() else _pairwise(parts, _parts(b), close)


## Whether the text, or some entry of the list, contains `part` in any letter case.
static func mentions(text_or_list: Variant, part: String) -> bool:
	var texts: Array = Array(text_or_list) if _is_list(text_or_list) else [text_or_list]
	return texts.any(func(text: Variant) -> bool: return str(text).containsn(part))


static func describe(value: Variant) -> String:
	return '"%s"' % value if _is_text(value) else str(value)


static func _parts(value: Variant) -> Array:
	var parts := []
	match typeof(value):
		TYPE_VECTOR2, TYPE_VECTOR2I:
			parts = [value.x, value.y]
		TYPE_VECTOR3, TYPE_VECTOR3I, TYPE_BASIS:
			parts = [value.x, value.y, value.z]
		TYPE_VECTOR4, TYPE_VECTOR4I, TYPE_QUATERNION, TYPE_PROJECTION:
			parts = [value.x, value.y, value.z, value.w]
		TYPE_COLOR:
			parts = [value.r, value.g, value.b, value.a]
		TYPE_RECT2, TYPE_AABB:
			parts = [value.position, value.size]
		TYPE_TRANSFORM2D:
			parts = [value.x, value.y, value.origin]
		TYPE_TRANSFORM3D:
			parts = [value.basis, value.origin]
	return parts


static func _pairwise(a: Array, b: Array, agree: Callable) -> bool:
	if a.size() != b.size():
		return false
	for index in a.size():
		if not agree.call(a[index], b[index]):
			return false
	return true


static func _is_list(value: Variant) -> bool:
	return typeof(value) >= TYPE_ARRAY


static func _is_text(value: Variant) -> bool:
	return typeof(value) in [TYPE_STRING, TYPE_STRING_NAME, TYPE_NODE_PATH]


static func _is_number(value: Variant) -> bool:
	return typeof(value) in [TYPE_INT, TYPE_FLOAT]


static func _is_reference(value: Variant) -> bool:
	return typeof(value) in [TYPE_NIL, TYPE_OBJECT]
