extends RefCounted
## Tells how a portrait differs from the portraits of a reference.
##
## The reference is given as several samples from neighbouring frames, because no player can tell
## that a restored timer or body is one frame early or late.

## A character that lands again rests up to this far from where it did.
const TOLERANCE := 0.025
## How many floats make up each type that is compared within the tolerance.
const AXES := {TYPE_VECTOR2: 2, TYPE_VECTOR3: 3, TYPE_VECTOR4: 4, TYPE_QUATERNION: 4, TYPE_COLOR: 4}

## Whether to pass over the facts and the nodes on which the samples disagree.
var steady_only := false
## Each entry has the reference's portraits of three frames in a row, from any time. What moved in
## them may be off by one such step, since a thing that was a frame early stays ahead as it stops.
var strides := []


## One line for each difference. A fact is right if some sample has it, or if it is made of floats
## that lie between the samples.
func differences(portrait: Dictionary, samples: Array) -> Array[String]:
	var lines: Array[String] = []
	if portrait in samples:
		return lines
	for label: String in samples[0]:
		if label not in portrait and _facts_in(samples, label).size() == samples.size():
			lines.append("%s is missing" % label)
	for label: String in portrait:
		var expected := _facts_in(samples, label)
		if expected.is_empty():
			lines.append("%s is extra" % label)
		elif not steady_only or expected.size() == samples.size():
			lines.append_array(_differences_of_node(label, portrait[label], expected))
	return lines


func _differences_of_node(label: String, facts: Dictionary, samples: Array) -> Array[String]:
	var lines: Array[String] = []
	if facts in samples:
		return lines
	for key: String in facts.merged(samples[0]):
		var value: Variant = facts.get(key)
		if is_same(value, samples[0].get(key)):
			continue
		var expected := _values_in(samples, key)
		if value in expected or (steady_only and expected.count(expected[0]) < expected.size()):
			continue
		if not _lies_between(value, expected, _step_of(label, key)):
			lines.append(
				"%s: %s is %s, not %s" % [label, key, value, expected[expected.size() >> 1]]
			)
	return lines


## The most that each float of a fact moved in a frame. Of two steps the smaller counts, so that a
## jump is not taken for a speed.
func _step_of(label: String, key: String) -> Dictionary:
	var steps := {}
	for stride: Array in strides:
		var rows := _values_in(_facts_in(stride, label), key).map(_floats_of)
		if rows.size() == 3:
			for index: int in rows.map(len).min():
				var middle: float = rows[1][index]
				var step := minf(absf(middle - rows[0][index]), absf(rows[2][index] - middle))
				steps[index] = maxf(steps.get(index, 0.0), step)
	return steps


static func _lies_between(value: Variant, expected: Array, steps: Dictionary) -> bool:
	var floats := _floats_of(value)
	var rows := expected.map(_floats_of).filter(
		func(row: Array) -> bool: return row.size() == floats.size()
	)
	if floats.is_empty() or rows.is_empty():
		return false
	for index in floats.size():
		var column := rows.map(func(row: Array) -> float: return row[index])
		var slack: float = TOLERANCE + steps.get(index, 0.0)
		if not (floats[index] >= column.min() - slack and floats[index] <= column.max() + slack):
			return false
	return true


static func _facts_in(portraits: Array, label: String) -> Array:
	var found := []
	for portrait: Dictionary in portraits:
		if label in portrait:
			found.append(portrait[label])
	return found


static func _values_in(samples: Array, key: String) -> Array:
	return samples.map(func(facts: Dictionary) -> Variant: return facts.get(key))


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
