//! "Did you mean" for names that match nothing.

/// ` Did you mean "x"?` for the candidate nearest to `typed`, or nothing if there is no candidate.
pub fn hint<S: AsRef<str>>(typed: &str, candidates: impl IntoIterator<Item = S>) -> String {
    let typed = typed.to_lowercase();
    let scored = candidates.into_iter().map(|candidate| {
        let name = candidate.as_ref().to_owned();
        (name.to_lowercase(), name)
    });
    hint_by_key(&typed, scored)
}

/// As [`hint`], comparing each pair's first and quoting its second.
pub fn hint_by_key<K: AsRef<str>, S: AsRef<str>>(
    typed: &str,
    candidates: impl IntoIterator<Item = (K, S)>,
) -> String {
    let nearest = candidates
        .into_iter()
        .map(|(key, name)| (strsim::normalized_damerau_levenshtein(typed, key.as_ref()), name))
        .max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.as_ref().cmp(a.1.as_ref())));
    nearest.map_or_else(String::new, |(_, name)| format!(" Did you mean \"{}\"?", name.as_ref()))
}
