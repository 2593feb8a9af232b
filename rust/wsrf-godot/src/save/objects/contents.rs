//! Reads what one saved object, array or dictionary holds.

use super::Reader;
use crate::save::slot::{self, Slot};
use crate::save::values::ANY_TYPE;
use crate::state::value::{self, Contents, Member, ObjectRef, Value, Walker};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wsrf_core::snapshot::datum::{self, Token};

impl Reader<'_> {
    /// Reads what follows `token` as the contents of `object`. A value that cannot be read costs only
    /// itself, except in a container that `is_strict`.
    pub(super) fn contents(
        &mut self,
        token: &Token,
        bytes: &mut &[u8],
        object: &ObjectRef,
        is_new: bool,
        is_strict: bool,
    ) -> Result<Contents, String> {
        if is_new
            && matches!(token, Token::Private { class, .. } if value::is_data(&(*class).into()))
        {
            object.mark_as_data();
        }
        let (live, mut walker) = (object.live(), Walker::deep());
        let first =
            object.row().and_then(|(table, row)| Some(table.rows().get(row)?.contents.clone()));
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
        match live.try_to::<Gd<RefCounted>>() {
            Ok(instance) => self.members(bytes, count / 2, &instance, &like),
            Err(_) => {
                let values = self.items(bytes, count, &live, &like.values, true, is_strict)?;
                Ok(Contents { values: values.into(), ..Contents::default() })
            }
        }
    }

    /// Reads `count` elements, or keys and values, for a container of `container`'s type.
    pub(super) fn items(
        &mut self,
        bytes: &mut &[u8],
        count: usize,
        container: &Variant,
        like: &[Value],
        in_place: bool,
        is_strict: bool,
    ) -> Result<Vec<Value>, String> {
        if count > value::MAX_VALUES {
            return Err(format!("more than {} values", value::MAX_VALUES));
        }
        let (slots, mut values) = (slot::slots(container), Vec::new());
        for start in (0..count).step_by(slots.len()) {
            let length = values.len();
            for (at, slot) in (start..).zip(&slots) {
                let item = self.next(bytes, like.get(at).unwrap_or(&Value::Skipped), in_place);
                match item.and_then(|item| {
                    slot.coerce(item).ok_or_else(|| {
                        format!("an element that is not of the type {}", slot.describe())
                    })
                }) {
                    Ok(item) => values.push(item),
                    Err(cause) if is_strict => return Err(cause),
                    Err(cause) => {
                        self.lose(cause);
                        // An array's other elements keep their places, if it can hold a null.
                        values.extend(
                            slot.coerce(Value::Plain(Variant::nil())).filter(|_| slots.len() == 1),
                        );
                    }
                }
            }
            if values.len() != length + slots.len() {
                values.truncate(length);
            }
        }
        Ok(values)
    }

    fn members(
        &mut self,
        bytes: &mut &[u8],
        count: usize,
        object: &Gd<RefCounted>,
        like: &Contents,
    ) -> Result<Contents, String> {
        let known = like.members.clone().unwrap_or_default();
        let mut positions: FxHashMap<_, _> =
            known.iter().map(|it| it.name.to_string()).zip(0..).collect();
        let (mut members, mut values, is_dynamic) =
            (Vec::new(), Vec::new(), value::is_dynamic(object));
        for _ in 0..count {
            let Ok(Token::StringName(name)) = Token::read(bytes) else {
                return Err("an object whose property has no name".to_owned());
            };
            let (has_type, name) =
                name.strip_prefix(ANY_TYPE).map_or((true, name), |name| (false, name));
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
