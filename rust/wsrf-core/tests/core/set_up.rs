use wsrf_core::set_up::{Fault, faults};

#[test]
fn only_what_the_set_up_rolls_is_found() {
    let source = "\
var gold := randi_range(1, 9)
@onready var mood = MOODS.pick_random()
var randiness := 3 # randi()

func _ready() -> void:
\tself.size = randf()

\tdeck.shuffle()

func hit() -> void:
\tdamage = randi()
\tvar luck := randf()
";
    assert_eq!(faults(source), ["gold", "mood", "size", "deck"].map(|name| (name, Fault::Rolled)));
}

#[test]
fn a_script_that_chooses_its_seed_is_trusted() {
    assert!(faults("func _ready():\n\tdice.seed = 7\n\tgold = dice.randi()").is_empty());
}

#[test]
fn what_ready_writes_after_a_frame_or_a_timer_is_late() {
    let source = "\
func _ready() -> void:
\tawait owner.ready
\tbody = owner
\tawait get_tree().process_frame
\ttarget = get_parent()
\tpoints.append(position)
\tif health == 0:
\t\tdie()
\twhile true:
\t\tlaps += 1

func hit() -> void:
\thealth -= 1
";
    assert_eq!(faults(source), [("target", Fault::Late), ("points", Fault::Late)]);
}
