@tool
extends RefCounted
## Tells how a portrait differs from the portraits of a reference.
##
## The reference is given as several samples from neighbouring frames, because no player can tell
## that a restored timer or body is one frame early or late.

const MISSING := "missing"
const EXTRA := "extra"
## A character that lands again rests up to this far from where it did.
const TOLERANCE := 0.025
## How many floats make up each type that is compared within the tolerance.
const AXES := {TYPE_VECTOR2: 2, TYPE_VECTOR3: 3, TYPE_VECTOR4: 4, TYPE_QUATERNION: 4, TYPE_COLOR: 4}

## How far off each float may be, for the types that are to have more room than TOLERANCE.
var tolerances: Dictionary[Variant.Type, float] = {}
## Whether to pass over the facts and the nodes on which the samples disagree.
var steady_only := false
## Each entry has the reference's portraits of three frames in a row, from any time. What moved in
## them may be off by one such step, since a thing that was a frame early stays ahead as it stops.
var strides := []


## One line for each difference.
func differences(portrait: Dictionary, samples: Array) -> Array[String]:
	var lines: Array[String] = []
	for found in find(portrait, samples):
		if found.fact:
			lines.append("%s: %s is %s, not %s" % [found.label, found.fact, found.got, found.due])
		else:
			lines.append("%s is %s" % [found.label, found.got])
	return lines


## Each difference has a node's `label`, a `fact`, the value that it has `got` and the one that is
## `due`. With an empty fact, the node itself is MISSING or EXTRA.
##
## A fact is right if some sample has it, or if it is made of floats that lie between the samples.
func find(portrait: Dictionary, samples: Array) -> Array[Dictionary]:
	var found: Array[Dictionary] = []
	if portrait in samples:
		return found
	for label: String in samples[0]:
		if label not in portrait and _facts_in(samples, label).size() == samples.size():
			found.append({"label": label, "fact": "", "got": MISSING})
	for label: String in portrait:
		var expected := _facts_in(samples, label)
		if expected.is_empty():
			found.append({"label": label, "fact": "", "got": EXTRA})
		elif not steady_only or expected.size() == samples.size():
			found.append_array(_find_in_node(label, portrait[label], expected))
	return found


func _find_in_node(label: String, facts: Dictionary, samples: Array) -> Array[Dictionary]:
	var found: Array[Dictionary] = []
	if facts in samples:
		return found
	for key: String in facts.merged(samples[0]):
		var value: Variant = facts.get(key)
		if is_same(value, samples[0].get(key)):
			continue
		var expected := _values_in(samples, key)
		if value in expected or (steady_only and expected.count(expected[0]) < expected.size()):
			continue
		if not _lies_between(value, expected, _step_of(label, key)):
			var due: Variant = expected[expected.size() >> 1]
			found.append({"label": label, "fact": key, "got": value, "due": due})
	return found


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


func _lies_between(value: Variant, expected: Array, steps: Dictionary) -> bool:
	var floats := _floats_of(value)
	var rows := expected.map(_floats_of).filter(
		func(row: Array) -> bool: return row.size() == floats.size()
	)
	if floats.is_empty() or rows.is_empty():
		return false
	for index in floats.size():
		var column := rows.map(func(row: Array) -> float: return row[index])
		var slack: float = tolerances.get(typeof(value), TOLERANCE) + steps.get(index, 0.0)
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
