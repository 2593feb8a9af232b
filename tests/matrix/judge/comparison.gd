extends RefCounted
## Tells how a portrait differs from the portraits of a reference.
##
## The reference is given as several samples from neighbouring frames, because no player can tell
## that a restored timer or body is one frame early or late.

const TOLERANCE := 0.002
## How many floats make up each type that is compared within the tolerance.
const AXES := {TYPE_VECTOR2: 2, TYPE_VECTOR3: 3, TYPE_VECTOR4: 4, TYPE_QUATERNION: 4, TYPE_COLOR: 4}


## One line for each difference. A fact is right if some sample has it, or if it is made of floats
## that lie between the samples. With `steady_only`, what the samples disagree on is not judged.
static func differences(portrait: Dictionary, samples: Array, steady_only := false) -> Array[String]:
	var lines: Array[String] = []
	if portrait in samples:
		return lines
	for label: String in samples[0]:
		var is_always_there := samples.all(func(sample: Dictionary) -> bool: return label in sample)
		if is_always_there and label not in portrait:
			lines.append("%s is missing" % label)
	for label: String in portrait:
		var expected := []
		for sample: Dictionary in samples:
			if label in sample:
				expected.append(sample[label])
		if expected.is_empty():
			lines.append("%s is extra" % label)
		elif not steady_only or expected.size() == samples.size():
			for line in _differences_of_node(portrait[label], expected, steady_only):
				lines.append("%s: %s" % [label, line])
	return lines


static func _differences_of_node(facts: Dictionary, samples: Array, steady_only: bool) -> Array:
	var lines := []
	if facts in samples:
		return lines
	for key: String in facts.merged(samples[0]):
		var value: Variant = facts.get(key)
		if is_same(value, samples[0].get(key)):
			continue
		var expected := samples.map(func(sample: Dictionary) -> Variant: return sample.get(key))
		if value in expected or _lies_between(value, expected):
			continue
		if not steady_only or expected.count(expected[0]) == expected.size():
			lines.append("%s is %s, not %s" % [key, value, expected[expected.size() >> 1]])
	return lines


static func _lies_between(value: Variant, expected: Array) -> bool:
	var floats := _floats_of(value)
	var alike := expected.filter(func(other: Variant) -> bool: return typeof(other) == typeof(value))
	var others := alike.map(_floats_of).filter(
		func(other: Array) -> bool: return other.size() == floats.size()
	)
	if floats.is_empty() or others.is_empty():
		return false
	for index in floats.size():
		var column := others.map(func(other: Array) -> float: return other[index])
		if not (floats[index] >= column.min() - TOLERANCE and floats[index] <= column.max() + TOLERANCE):
			return false
	return true


static func _floats_of(value: Variant) -> Array:
	var parts := []
	match typeof(value):
		TYPE_FLOAT:
			return [value]
		TYPE_TRANSFORM2D, TYPE_BASIS:
			parts = [value[0], value[1], value[2]]
		TYPE_TRANSFORM3D:
			parts = [value.basis, value.origin]
		TYPE_PACKED_VECTOR2_ARRAY, TYPE_PACKED_VECTOR3_ARRAY, TYPE_PACKED_FLOAT32_ARRAY:
			parts = Array(value)
		var type:
			for axis: int in AXES.get(type, 0):
				parts.append(value[axis])
	var floats := []
	for part: Variant in parts:
		floats.append_array(_floats_of(part))
	return floats
