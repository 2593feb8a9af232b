extends RefCounted
## The benchmark's clock: the time on the wall, or the main thread's time on a processor.
##
## The second leaves out other programs, which helps on a busy machine. It also leaves out worker
## threads and the disk, so published figures use the first.

const THREAD_TIME_FILE := "/proc/thread-self/schedstat"

static var counts_cpu_time := false


static func usec() -> float:
	if not counts_cpu_time:
		return Time.get_ticks_usec()
	# Linux updates the count when the thread stops running.
	OS.delay_usec(1)
	return (
		FileAccess.open(THREAD_TIME_FILE, FileAccess.READ).get_line().split(" ")[0].to_int() / 1e3
	)
