extends WsrfTest
## `cargo xtask matrix`. Its arguments are a filter, and the list's path if that is to be rewritten.

const Batch := preload("batch.gd")
const Cell := preload("cell.gd")
const KnownFailures := preload("known_failures.gd")


func run(args: Array) -> int:
	var known := KnownFailures.new(FileAccess.get_file_as_string(KnownFailures.PATH))
	var all := Cell.all_ids()
	var chosen := all.filter(func(id: String) -> bool: return id.matchn("*%s*" % args[0]))
	if chosen.is_empty():
		print("No cell matches. A filter is part of habit/operation/preset/moment.")
		return 1
	var batch := Batch.new()
	batch.play(chosen)
	var failing := batch.problems.keys().filter(func(id: String): return batch.problems[id] != [])
	if args.size() == 1:
		for id: String in failing:
			var note := "" if id in known.cells else " (not listed)"
			print("%s%s\n%s" % [id, note, "\n".join(batch.problems[id]).indent("    ")])
	elif not batch.problems.is_empty():
		for id: String in known.cells.keys():
			if id not in all:
				known.cells.erase(id)
		known.update(batch.problems)
		FileAccess.open(args[1], FileAccess.WRITE).store_string(known.to_text())
	print("%d cells, of which %d fail" % [batch.problems.size(), failing.size()])
	for fault: String in batch.faults:
		print(fault)
	return 0 if batch.faults.is_empty() else 1
