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
fn a_node_is_late_only_if_it_is_added_after_more_than_a_frame_and_not_kept() {
    let (frame, timer) = ("await get_tree().process_frame", "await create_timer(1).timeout");
    let is_late = |lines: &[&str]| {
        let source = format!("func _ready():\n\t{}\n\t$Hand.add_child(lamp)", lines.join("\n\t"));
        faults(&source) == [("", Fault::LateNode)]
    };
    assert!(is_late(&[timer]) && is_late(&[frame, frame]));
    assert!(!is_late(&[frame]) && !is_late(&["await owner.ready", frame]));
    assert!(!is_late(&[timer, "lamp.add_to_group(\"wsrf_keep\")"]));
    assert!(!is_late(&["while true:", timer]));
}

#[test]
fn an_await_counts_only_within_its_branch() {
    let source = "\
func _ready() -> void:
\tif is_slow:
\t\tawait create_timer(1).timeout
\t\tif is_armed:
\t\t\tadd_child(weapon)
\telse:
\t\tadd_child(shield)
";
    assert_eq!(faults(source), [("", Fault::LateNode)]);
}
