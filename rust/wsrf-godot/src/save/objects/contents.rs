//! Reads what one saved object, array or dictionary holds.

use super::Reader;
use crate::save::defaults::Defaults;
use crate::save::enums::Enums;
use crate::save::slot::{self, Slot};
use crate::save::values::ANY_TYPE;
use crate::save::{enums, site};
use crate::state::value::{self, Contents, Member, ObjectRef, Value, Walker};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::collections::HashMap;
use wsrf_core::snapshot::datum::{self, Token};

impl Reader<'_> {
    /// Reads what follows `token` as the contents of `object`, in whose place the baseline has `in_place`.
    /// A value that cannot be read costs only
    /// itself, except in a container that `is_strict`.
    pub(super) fn contents(
        &mut self,
        token: &Token,
        bytes: &mut &[u8],
        (object, in_place): (&ObjectRef, &Value),
        is_new: bool,
        is_strict: bool,
    ) -> Result<Contents, String> {
        if is_new
            && matches!(token, Token::Private { class, .. } if value::is_data(&(*class).into()))
        {
            object.mark_as_data();
        }
        let (live, mut walker) = (object.live(), Walker::deep());
        // A dictionary that play has put in the place of an authored one stands for that.
        let replaced =
            || site::first_pairs(in_place).filter(|_| matches!(token, Token::Dictionary { .. }));
        let first = site::first_contents(&Value::Object(object.clone()))
            .or_else(|| Some(Contents { values: replaced()?, ..Contents::default() }));
        let is_authored = first.is_some() || !object.is_container();
        let mut like =
            first.or_else(|| Contents::read(&live, &mut walker).ok()).unwrap_or_default();
        if !is_authored {
            // Its texts came from play or from another save, so they tell nothing of the game.
            let unless_plain =
                |it: &Value| if let Value::Plain(_) = it { Value::Skipped } else { it.clone() };
            like.values = like.values.iter().map(unless_plain).collect();
        }
        self.spare.extend(walker.sole_objects().filter(|_| is_new));
        let count = token.contents().unwrap_or(0) as usize;
        match value::object(&live) {
            Some(instance) => self.members(bytes, count / 2, &instance, &like),
            None => {
                let values =
                    self.items(bytes, count, &live, (&like.values, is_authored), true, is_strict)?;
                Ok(Contents { values: values.into(), ..Contents::default() })
            }
        }
    }

    /// Reads `count` elements, or keys and values, for a container of `container`'s type. `like` is
    /// what the container holds now, with whether a baseline says so.
    pub(super) fn items(
        &mut self,
        bytes: &mut &[u8],
        count: usize,
        container: &Variant,
        (like, is_authored): (&[Value], bool),
        in_place: bool,
        is_strict: bool,
    ) -> Result<Vec<Value>, String> {
        // The two lists of erased keys take four more.
        if count > value::MAX_VALUES + 4 {
            return Err(format!("more than {} values", value::MAX_VALUES));
        }
        let (slots, enums, mut values) =
            (slot::slots(container), std::mem::take(&mut self.enums), Vec::new());
        let is_dictionary = slots.len() == 2;
        let (holder, mut defaults, mut unmet) =
            (std::mem::take(&mut self.defaults), None, HashMap::new());
        let (mut is_made_in_play, mut is_updated) = (false, false);
        // The authored keys that the save has not mentioned so far.
        let mut unmentioned = if is_dictionary { site::by_key(like) } else { Default::default() };
        for start in (0..count).step_by(slots.len()) {
            let mut rest = *bytes;
            let token = is_dictionary.then(|| Token::read(&mut rest).ok()).flatten();
            if let Some(Token::ErasedDefaults { variable, code }) = token {
                let erased = datum::take(&mut rest);
                *bytes = rest;
                // A forged save may repeat the token.
                if start == 0 {
                    defaults = holder.find().filter(|it| it.variable() == variable);
                    is_updated = code == 0
                        || defaults.as_ref().is_some_and(|it| it.code != code)
                        || self.version != self.game_version;
                    unmet = defaults.as_ref().map(|it| site::by_key(&it.pairs)).unwrap_or_default();
                    strike_out(erased, &enums, &mut unmet);
                    strike_out(erased, &enums, &mut unmentioned);
                    is_made_in_play = true;
                }
                continue;
            }
            if let Some(Token::ErasedKeys { authored, code }) = token {
                strike_out(datum::take(&mut rest), &enums, &mut unmentioned);
                *bytes = rest;
                let unmentioned = std::mem::take(&mut unmentioned);
                let added =
                    self.added_keys(unmentioned, like.len() / 2, (authored, code), is_made_in_play);
                for at in added.into_iter().filter(|_| is_authored) {
                    site::key_of(&like[at]).inspect(|key| _ = unmet.remove(key));
                    values.extend_from_slice(&like[at..at + 2]);
                }
                continue;
            }
            let (length, missing_nodes) = (values.len(), self.missing_nodes);
            let (mut in_baseline, mut inner) = ((!is_dictionary).then_some(start), Defaults::None);
            for (nth, slot) in slots.iter().enumerate() {
                (self.enums, self.defaults) =
                    ([enums[nth].clone(), None], std::mem::take(&mut inner));
                // Nothing tells yet which authored key this one is, so the one in its place serves.
                let like = if is_dictionary && nth == 0 {
                    like.get(start)
                } else {
                    in_baseline.and_then(|at| like.get(at + nth))
                };
                let item = self.next(bytes, like.unwrap_or(&Value::Skipped), in_place);
                let fit = |item| {
                    slot.coerce(item).ok_or_else(|| {
                        format!("an element that is not of the type {}", slot.describe())
                    })
                };
                match item.and_then(fit) {
                    Ok(item) => {
                        if is_dictionary && nth == 0 && !unmentioned.is_empty() {
                            in_baseline =
                                site::key_of(&item).and_then(|key| unmentioned.remove(&key));
                        }
                        if let Some(defaults) = defaults.as_ref().filter(|_| nth == 0) {
                            inner = defaults
                                .inner(site::key_of(&item).and_then(|key| unmet.remove(&key)));
                        }
                        values.push(item);
                    }
                    Err(cause) if is_strict && !cause.ends_with(super::read::NOT_FOUND) => {
                        return Err(cause);
                    }
                    Err(cause) => self.lose(cause),
                }
            }
            // What is gone leaves no null behind, which the game would trip over.
            if values.len() != length + slots.len()
                || self.missing_nodes != missing_nodes && matches!(values[length], Value::Node(_))
            {
                values.truncate(length);
            }
        }
        if let Some(defaults) = defaults.as_ref().filter(|_| !is_updated && !unmet.is_empty()) {
            unmet.retain(|key, _| defaults.is_declared(key));
        }
        let mut added: Vec<_> = unmet.into_values().collect();
        added.sort_unstable();
        values.extend(defaults.iter().flat_map(|it| it.entries(&added)));
        Ok(values)
    }

    /// Where the keys lie that an update has added, of the `count` that the baseline has now.
    fn added_keys(
        &mut self,
        unmentioned: HashMap<Vec<u8>, usize>,
        count: usize,
        (authored, code): (u32, u32),
        is_made_in_play: bool,
    ) -> Vec<usize> {
        // A set-up that rolls its keys has others each time, and those are no update's.
        let has_old_keys = count - unmentioned.len() >= authored as usize;
        let is_updated = || {
            self.version != self.game_version
                || code != crate::save::entries::digest_of_scripts(self.baseline.script_ids())
        };
        // The `_ready` of a spawned node is not told again what its spawner told it.
        let is_sure = !unmentioned.is_empty()
            && if is_made_in_play {
                has_old_keys && is_updated()
            } else {
                has_old_keys || is_updated()
            };
        let mut added: Vec<_> = unmentioned.into_values().filter(|_| is_sure).collect();
        added.sort_unstable();
        added
    }

    fn members(
        &mut self,
        bytes: &mut &[u8],
        count: usize,
        object: &Gd<Object>,
        like: &Contents,
    ) -> Result<Contents, String> {
        let known = like.members.clone().unwrap_or_default();
        let mut positions: FxHashMap<_, _> =
            known.iter().map(|it| it.name.to_string()).zip(0..).collect();
        let (mut members, mut values, is_dynamic) =
            (Vec::new(), Vec::new(), value::is_dynamic(object));
        let (script, mut migration) =
            (crate::engine::raw::script_id(object), self.migration_of(object));
        for _ in 0..count {
            let Ok(Token::StringName(name)) = Token::read(bytes) else {
                return Err("an object whose property has no name".to_owned());
            };
            let (has_type, name) =
                name.strip_prefix(ANY_TYPE).map_or((true, name), |name| (false, name));
            (self.enums, self.defaults) = (
                enums::of(script, name),
                Defaults::of_variable(object.instance_id(), script, name),
            );
            let at = positions.get(name).copied();
            if let Some(migration) =
                migration.as_mut().filter(|_| at.is_none_or(|at: usize| known[at].is_variable))
            {
                // The baseline knows the scripts that a save cannot name. Its other types may have changed.
                let like = at
                    .map(|at| &like.values[at])
                    .filter(|it| !value::is_container(&it.to_variant()));
                let outer = std::mem::replace(&mut self.keeps_saved_types, true);
                match self.next(bytes, like.unwrap_or(&Value::Skipped), true) {
                    Ok(value) => migration.saved.push((name.to_owned(), value)),
                    Err(cause) => self.lose(cause),
                }
                self.keeps_saved_types = outer;
                continue;
            }
            // Whether an object has such a property can be told only once the others are written.
            let (member, like) = match positions.remove(name) {
                Some(at) => (Member::clone(&known[at]), &like.values[at]),
                None if is_dynamic && name.contains('/') => {
                    (Member::of_engine(name), &Value::Skipped)
                }
                None => {
                    datum::take(bytes);
                    self.lose(format!(
                        "a value for \"{name:.64}\", which its {} does not have",
                        object.get_class()
                    ));
                    continue;
                }
            };
            let slot = Slot::of(if member.is_variable && has_type {
                member.declared
            } else {
                VariantType::NIL
            });
            let value = self.next(bytes, like, member.keeps_identity()).and_then(|value| {
                (!member.is_variable).then(|| self.check_size(name, &value, like)).transpose()?;
                let value =
                    if matches!(value, Value::Skipped) { Some(value) } else { slot.coerce(value) };
                value.ok_or_else(|| {
                    format!("a value for \"{name}\" that is not of the type {}", slot.describe())
                })
            });
            match value {
                Ok(value) => {
                    members.push(member);
                    values.push(value);
                }
                Err(cause) => self.lose(cause),
            }
        }
        self.migrations.extend(migration);
        // What the save lacks, such as a variable that an update has added, is as it was authored.
        let mut rest: Vec<usize> = positions.into_values().filter(|_| !is_dynamic).collect();
        rest.sort_unstable();
        members.extend(rest.iter().map(|&at| known[at].clone()));
        values.extend(rest.iter().map(|&at| like.values[at].clone()));
        Ok(Contents { members: Some(members.into()), values: values.into(), is_read_only: false })
    }

    /// Reads one value, and goes on after it even if that fails.
    fn next(&mut self, bytes: &mut &[u8], like: &Value, in_place: bool) -> Result<Value, String> {
        let start = *bytes;
        self.value(bytes, like, in_place).inspect_err(|_| {
            *bytes = start;
            datum::take(bytes);
        })
    }

    pub(super) fn lose(&mut self, what: String) {
        if self.lost.len() < 8 && !self.lost.contains(&what) {
            self.lost.push(what);
        }
    }
}

/// Takes the keys of a saved array out of `keys`.
fn strike_out(array: &[u8], enums: &Enums, keys: &mut HashMap<Vec<u8>, usize>) {
    let plain = |token| match (token, &enums[0]) {
        (Token::Enum { name, number, count }, Some(known)) => {
            Some(known.number(name, number, count)?.to_variant())
        }
        (token, _) => crate::save::plain::read(&token),
    };
    for key in
        datum::tokens(array).filter_map(plain).filter_map(|key| site::key_of(&Value::Plain(key)))
    {
        keys.remove(&key);
    }
}
