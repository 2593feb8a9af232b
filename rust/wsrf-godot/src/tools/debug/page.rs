//! One page of the records that pass the World State tab's filters.

use std::cmp::Ordering;

use godot::prelude::*;
use wsrf_core::{Mode, OnReturn, Presence, Recreate, RuntimeBehavior, Strategy};

use super::levels;
use crate::{engine, world};

struct Row<'a> {
    level: &'a str,
    path: String,
    record: &'a world::Record,
}

struct Filter {
    /// In lower case. Each must occur in the level, the path, a region or the id.
    words: Vec<String>,
    presence: Option<Presence>,
    mode: Option<Mode>,
    pending_only: bool,
}

impl Filter {
    fn accepts(&self, Row { level, path, record }: &Row) -> bool {
        let mentions = |word: &String| {
            path.to_lowercase().contains(word)
                || level.to_lowercase().contains(word)
                || record.profile().regions.iter().any(|it| it.key().contains(word))
                || word.len() >= ID_PREFIX && record.id().to_string().starts_with(word)
        };
        self.presence.is_none_or(|it| it == record.presence())
            && self.mode.is_none_or(|it| it == record.policy().mode)
            && (!self.pending_only || record.pending_reason().is_some())
            && self.words.iter().all(mentions)
    }
}

/// A shorter word, such as "bed" or "12", begins some id by chance.
const ID_PREFIX: usize = 8;

/// The answer to the tab's question, or `None` if that lacks a field.
pub fn of_records(question: &VarDictionary) -> Option<VarDictionary> {
    let number = |key: &str| question.get(key)?.try_to::<i64>().ok();
    let search = question.get("search")?.stringify().to_string().to_lowercase();
    let filter = Filter {
        words: search.split_whitespace().map(str::to_owned).collect(),
        presence: Presence::from_number(number("presence")?),
        mode: Mode::from_number(number("mode")?),
        pending_only: question.get("pending")?.booleanize(),
    };
    let size = usize::try_from(number("page_size")?).ok()?.max(1);
    let wanted = usize::try_from(number("page")?).ok()?;

    Some(world::with(|world| {
        let levels = levels::names(world);
        let all = world.records.iter().map(|(key, record)| Row {
            level: &levels[&record.container()],
            path: world.label(key),
            record,
        });
        let mut matching: Vec<_> = all.filter(|row| filter.accepts(row)).collect();
        let page = wanted.min(matching.len().saturating_sub(1) / size);
        let shown = sorted_part(&mut matching, page * size, size, Row::order);
        let records: Array<VarDictionary> = shown.iter().map(Row::describe).collect();
        vdict! {
            "total" => world.records.iter().len() as i64,
            "matching" => matching.len() as i64,
            "page" => page as i64,
            "records" => &records,
        }
    }))
}

/// What sorting would put from `start` on, without the cost of sorting the rest.
fn sorted_part<T>(
    all: &mut [T],
    start: usize,
    size: usize,
    order: impl Fn(&T, &T) -> Ordering + Copy,
) -> &[T] {
    let end = start.saturating_add(size).min(all.len());
    if end < all.len() {
        all.select_nth_unstable_by(end, order);
    }
    if start < end {
        all[..end].select_nth_unstable_by(start, order);
    }
    all[start..end].sort_unstable_by(order);
    &all[start..end]
}

impl Row<'_> {
    fn order(&self, other: &Self) -> Ordering {
        let by_place = (self.level, &self.path).cmp(&(other.level, &other.path));
        by_place.then_with(|| self.record.id().cmp(&other.record.id()))
    }

    fn describe(&self) -> VarDictionary {
        let (record, policy) = (self.record, self.record.policy());
        let choices = [
            Strategy::CONSTANTS[policy.strategy as usize],
            RuntimeBehavior::CONSTANTS[policy.runtime as usize],
            Recreate::CONSTANTS[policy.recreate as usize],
            OnReturn::CONSTANTS[policy.on_return as usize],
        ];
        let triggers = policy.triggers.written().filter(|_| policy.mode.answers_resets());
        vdict! {
            "stable_id" => record.id().to_string(),
            "level" => self.level,
            "path" => self.path.as_str(),
            "presence" => record.presence() as i64,
            "destroyed" => record.is_destroyed(),
            "consumed" => record.is_consumed(),
            "pending_restore" => record.pending_reason().is_some(),
            "regions" => &engine::packed(record.profile().regions.written()),
            "persistence_mode" => policy.mode as i64,
            "triggers" => &engine::packed(triggers),
            "choices" => &engine::packed(choices),
        }
    }
}
