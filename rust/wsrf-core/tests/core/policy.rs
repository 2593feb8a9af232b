use crate::support::*;
use wsrf_core::*;

#[test]
fn the_default_policy_answers_the_six_shipped_reasons() {
    let reasons = "Rest PlayerDeath Checkpoint Region EncounterRestart Manual";
    let expected = Policy {
        on_return: wsrf_core::OnReturn::Auto,
        triggers: Tags::parse(TagKind::Reason, reasons.split(' ')).0,
        mode: Mode::Resettable,
        strategy: Strategy::AutomaticThenInterface,
        runtime: RuntimeBehavior::Remove,
        recreate: Recreate::IfIncomplete,
    };
    assert_eq!(Policy::default(), expected);
}

/// Scenes and saves hold these numbers.
#[test]
fn choices_keep_their_numbers() {
    use {Recreate::*, RuntimeBehavior::*, Strategy::*};
    let modes = [Mode::Resettable, Mode::Persistent, Mode::OneShot];
    assert_eq!(Mode::ALL[..3], modes);
    let strategies = [AutomaticThenInterface, Automatic, InterfaceOnly];
    assert_eq!(Strategy::ALL[..3], strategies);
    assert_eq!(RuntimeBehavior::ALL[..4], [Remove, Preserve, Restore, Ignore]);
    assert_eq!(Recreate::ALL[..3], [IfIncomplete, IfChanged, Never]);
}

#[test]
fn a_number_out_of_range_is_no_choice() {
    assert_eq!(Mode::from_number(2), Some(Mode::OneShot));
    for number in [-1, 4, i64::MIN, i64::MAX] {
        assert_eq!(Mode::from_number(number), None);
    }
}

#[test]
fn recreate_does_not_apply_under_interface_only() {
    let under = |strategy| Policy { strategy, recreate: Recreate::IfChanged, ..Policy::default() };
    let effective = |strategy| under(strategy).effective_recreate();
    assert_eq!(effective(Strategy::InterfaceOnly), Recreate::Never);
    assert_eq!(effective(Strategy::Automatic), Recreate::IfChanged);
}

#[test]
fn empty_triggers_are_a_mistake_only_for_a_resettable_actor() {
    let silent = |mode| Policy { mode, triggers: Tags::default(), ..Policy::default() };
    assert!(silent(Mode::Resettable).answers_no_reset());
    assert!(!silent(Mode::Persistent).answers_no_reset());
    assert!(!with_mode(Mode::Resettable).policy.answers_no_reset());
}
