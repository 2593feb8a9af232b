use wsrf_core::suggest::{hint, hint_by_key};

#[test]
fn the_nearest_name_is_quoted_as_it_is_spelt() {
    let names = ["angular_damp", "Linear_Damp", "mass"];
    for typed in ["linear_dmap", "LINEARDAMP", "linear"] {
        assert_eq!(hint(typed, names), " Did you mean \"Linear_Damp\"?");
    }
}

#[test]
fn no_candidate_gives_no_hint() {
    assert_eq!(hint("mass", [""; 0]), "");
}

#[test]
fn a_tie_does_not_depend_on_the_order_of_the_candidates() {
    assert_eq!(hint("rat", ["bat", "cat"]), hint("rat", ["cat", "bat"]));
}

#[test]
fn keys_are_compared_and_names_quoted() {
    let pairs = [("rest", "WSRF.Reset.Rest"), ("nest", "rast")];
    let expected = " Did you mean \"WSRF.Reset.Rest\"?";
    assert_eq!(hint_by_key("rast", pairs), expected);
}
