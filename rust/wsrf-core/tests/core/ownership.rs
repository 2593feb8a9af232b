//! Whose a spawn is, and whose an object is.

use wsrf_core::ownership::*;

#[test]
fn a_variable_outweighs_a_listener_and_a_parent_together() {
    let shown = [("a", Evidence::CONTAINS), ("a", Evidence::LISTENS), ("b", Evidence::HOLDS)];
    assert_eq!(owner(shown), Some(("b", Evidence::HOLDS)));
}

#[test]
fn of_two_holders_the_one_that_also_listens_wins_and_else_the_first() {
    let holders = [("a", Evidence::HOLDS), ("b", Evidence::HOLDS)];
    assert_eq!(owner(holders).unwrap().0, "a");
    assert_eq!(owner(holders.into_iter().chain([("b", Evidence::LISTENS)])).unwrap().0, "b");
}

#[test]
fn an_object_that_an_actor_made_is_its_own_wherever_it_is_met() {
    for holder in [None, Some(SharedHolder::InFile), Some(SharedHolder::InMemory)] {
        assert_eq!(owner_of_object(ObjectEvidence::MadeByActor, holder), ObjectOwner::Actor);
        assert_eq!(owner_of_object(ObjectEvidence::HeldByOthersFirst, holder), ObjectOwner::Others);
    }
}

#[test]
fn an_object_inside_a_shared_one_goes_with_that_one() {
    let inside = Some(SharedHolder::InMemory);
    assert_eq!(owner_of_object(ObjectEvidence::SoleHolder, None), ObjectOwner::Actor);
    assert_eq!(owner_of_object(ObjectEvidence::SoleHolder, inside), ObjectOwner::Holder);
    assert_eq!(owner_of_object(ObjectEvidence::InFile, inside), ObjectOwner::File);
}
