//! Snapshots to and from bytes. Reading checks everything before it returns anything.

use super::Encryption;
use super::{
    Address, Content, Entry, Head, MAX_BYTES, MAX_MEMBERSHIPS, MAX_NAME_BYTES, ObjectName,
    ResourceName, SavedObject, SavedRecord, Snapshot, SnapshotError, Source, Spawn,
    check_resource_path, datum, envelope, objects, wire,
};
use crate::{ContainerId, Policy, Profile, StableId, Tag, TagKind, Tags};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use std::collections::{BTreeSet, HashSet};
use std::{hash::Hash, sync::Arc};

type Result<T> = std::result::Result<T, SnapshotError>;

/// Writes an empty head, so that the same state always gives the same bytes.
pub fn encode(snapshot: &Snapshot) -> Result<Vec<u8>> {
    encode_with(snapshot, &Head::default(), &Encryption::NONE)
}

/// Refuses what [`decode`] would, so that nothing is written that cannot be read.
pub fn encode_with(snapshot: &Snapshot, head: &Head, encryption: &Encryption) -> Result<Vec<u8>> {
    let (mut containers, mut profiles, mut addresses) =
        (IndexSet::new(), IndexSet::new(), IndexSet::new());
    let mut records = Vec::with_capacity(snapshot.records.len());
    // An address or a profile may be long and shared by many, so each is hashed only once.
    let mut shared_addresses = FxHashMap::default();
    let mut shared_profiles = FxHashMap::default();
    check_size(snapshot)?;
    check_records(&snapshot.records)?;
    objects::check(&snapshot.objects, |_, _| {})?;
    for record in &snapshot.records {
        let content = &record.content;
        let mut lists = [&content.baseline, &content.state].map(|list| (list, Vec::new()));
        for (list, written) in &mut lists {
            for entry in *list {
                datum::check(&entry.value, |_, _| {})?;
                let address = *shared_addresses
                    .entry(Arc::as_ptr(&entry.address))
                    .or_insert_with(|| index_of(&mut addresses, &*entry.address));
                written.push(wire::Entry { address, value: wire::Bytes(&entry.value) });
            }
        }
        let [(_, baseline), (_, state)] = lists;
        if let Some(spawn) = &content.spawn {
            check_resource_path(&spawn.scene.path)?;
        }
        records.push(wire::Record {
            id: record.id.to_bytes(),
            container: index_of(&mut containers, record.container.to_bytes()),
            profile: *shared_profiles
                .entry(identity(&record.profile))
                .or_insert_with(|| index_of(&mut profiles, write_profile(&record.profile))),
            depth: record.depth,
            destroyed: record.destroyed,
            consumed: record.consumed,
            pending: record.pending.as_ref().map(Tag::written),
            spawn: content.spawn.as_deref().map(|spawn| wire::Spawn {
                scene_uid: spawn.scene.uid,
                scene_path: &spawn.scene.path,
                wsrf_id: &spawn.wsrf_id,
            }),
            baseline,
            state,
        });
    }
    let body = wire::Body {
        covers_resettable: snapshot.covers_resettable,
        containers: containers.into_iter().collect(),
        profiles: profiles.into_iter().collect(),
        addresses: addresses.into_iter().map(write_address).collect(),
        records,
        objects: snapshot.objects.iter().map(write_object).collect::<Vec<_>>(),
    };
    body.addresses.iter().try_for_each(check_address)?;

    let mut bytes = Vec::new();
    wire::write(&body, &mut bytes);
    envelope::seal(&head.encode()?, &bytes, encryption)
}

/// Also returns the resources that its values name, whose UIDs only the engine can check.
pub fn decode(bytes: &[u8]) -> Result<(Snapshot, Vec<ResourceName>)> {
    decode_with(bytes, &Encryption::NONE)
}

/// As [`decode`], for a save that may be encrypted.
pub fn decode_with(bytes: &[u8], encryption: &Encryption) -> Result<(Snapshot, Vec<ResourceName>)> {
    let parts = envelope::open(bytes)?;
    Head::of(bytes, encryption)?;
    let body = parts.plain_body(encryption)?;
    let mut rest = &body[..];
    let decoded = match parts.version {
        1 => read_body(&wire::read::<wire::Format1Body>(&mut rest)?, Vec::new()),
        2 => {
            let body = wire::read::<wire::Format2Body>(&mut rest)?;
            // Its objects have no version, and the newest entries are by the game that wrote them.
            let game_version = body.addresses.iter().map(|it| it.game_version).max().unwrap_or(0);
            read_body(&body, body.objects.iter().map(|it| read_object(it, game_version)).collect())
        }
        _ => {
            let body = wire::read::<wire::Body>(&mut rest)?;
            read_body(
                &body,
                body.objects.iter().map(|it| read_object(it, it.game_version)).collect(),
            )
        }
    };
    if rest.is_empty() { decoded } else { Err(malformed("there are bytes after its end")) }
}

fn read_body(
    body: &wire::Body<impl Copy + Into<i64>, impl Copy + Into<i64>, impl Sized>,
    objects: Vec<SavedObject>,
) -> Result<(Snapshot, Vec<ResourceName>)> {
    let profiles: Vec<_> = body.profiles.iter().map(read_profile).collect::<Result<_>>()?;
    let addresses: Vec<_> = body.addresses.iter().map(read_address).collect::<Result<_>>()?;
    let mut named = BTreeSet::new();
    let mut records = Vec::with_capacity(body.records.len());
    for record in &body.records {
        let mut read_entries = |entries: &[wire::Entry<'_>]| -> Result<Vec<Entry>> {
            let read = |entry: &wire::Entry<'_>| {
                datum::check(entry.value.0, |uid, path| {
                    named.insert(ResourceName { uid, path: path.to_owned() });
                })?;
                Ok(Entry {
                    address: row(&addresses, entry.address)?,
                    value: entry.value.0.to_vec(),
                })
            };
            entries.iter().map(read).collect()
        };
        let pending = record.pending.map(|reason| Tag::parse(TagKind::Reason, reason));
        records.push(SavedRecord {
            id: StableId::from_bytes(record.id),
            container: ContainerId::from_bytes(row(&body.containers, record.container)?),
            profile: row(&profiles, record.profile)?,
            depth: record.depth,
            destroyed: record.destroyed,
            consumed: record.consumed,
            pending: pending.transpose().map_err(malformed)?,
            content: Content {
                spawn: record.spawn.as_ref().map(read_spawn).transpose()?,
                baseline: read_entries(&record.baseline)?,
                state: read_entries(&record.state)?,
            },
        });
    }
    check_records(&records)?;

    objects::check(&objects, |uid, path| {
        named.insert(ResourceName { uid, path: path.to_owned() });
    })?;
    let snapshot = Snapshot { covers_resettable: body.covers_resettable, records, objects };
    Ok((snapshot, named.into_iter().collect()))
}

/// Numbers distinct values in the order in which they are first seen. The table's hash has a random
/// key, because the values may come from a save that was made to collide.
fn index_of<T: Eq + Hash>(table: &mut IndexSet<T>, value: T) -> u32 {
    table.insert_full(value).0 as u32
}

/// The same for the clones of a profile. Unlike `==`, it tells spellings of a tag apart.
fn identity(profile: &Profile) -> impl Hash + Eq {
    let policy = &profile.policy;
    let lists = [&policy.triggers, &profile.regions].map(|tags| tags.as_ptr());
    let choices = (policy.mode, policy.strategy, policy.runtime, policy.recreate, policy.on_return);
    (lists, choices, profile.priority)
}

/// This comes before any other check, because a writer stops in the middle of a value once it is
/// over the limit.
fn check_size(snapshot: &Snapshot) -> Result<()> {
    let contents = snapshot.records.iter().map(|record| &record.content);
    let entries = contents.flat_map(|content| content.baseline.iter().chain(&content.state));
    let values =
        entries.map(|entry| &entry.value).chain(snapshot.objects.iter().map(|it| &it.value));
    if values.map(Vec::len).sum::<usize>() > MAX_BYTES {
        Err(SnapshotError::TooLarge)
    } else {
        Ok(())
    }
}

fn check_records(records: &[SavedRecord]) -> Result<()> {
    let mut seen = HashSet::with_capacity(records.len());
    let mut memberships = 0;
    for record in records {
        if !seen.insert(record.id) {
            return Err(malformed("two records have one id"));
        }
        memberships += record.profile.regions.len().max(1);
        if memberships > MAX_MEMBERSHIPS {
            return Err(malformed(format!(
                "its actors are in more than {MAX_MEMBERSHIPS} regions together"
            )));
        }
    }
    Ok(())
}

fn row<T: Clone>(table: &[T], index: u32) -> Result<T> {
    table.get(index as usize).cloned().ok_or_else(|| malformed("an index points past its table"))
}

fn malformed(cause: impl ToString) -> SnapshotError {
    SnapshotError::Malformed(cause.to_string())
}

fn write_profile(profile: &Profile) -> wire::Profile<'_> {
    let policy = &profile.policy;
    wire::Profile {
        mode: policy.mode as u8,
        strategy: policy.strategy as u8,
        runtime: policy.runtime as u8,
        recreate: policy.recreate as u8,
        on_return: policy.on_return as u8,
        priority: profile.priority,
        triggers: policy.triggers.written().collect(),
        regions: profile.regions.written().collect(),
    }
}

fn read_profile(profile: &wire::Profile<impl Copy + Into<i64>>) -> Result<Profile> {
    let unknown = || malformed("a policy has an unknown choice");
    let tags = |kind, written: &[&str]| match Tags::parse(kind, written) {
        (tags, errors) if errors.is_empty() => Ok(tags),
        (_, errors) => Err(malformed(&errors[0])),
    };
    let [mode, strategy, runtime, recreate] =
        [profile.mode, profile.strategy, profile.runtime, profile.recreate].map(i64::from);
    Ok(Profile {
        policy: Policy::from_numbers(
            tags(TagKind::Reason, &profile.triggers)?,
            [mode, strategy, runtime, recreate, profile.on_return.into()],
        )
        .ok_or_else(unknown)?,
        regions: tags(TagKind::Region, &profile.regions)?.or_default_region(),
        priority: profile.priority,
    })
}

fn write_address(address: &Address) -> wire::Address<'_> {
    wire::Address {
        component: &address.component,
        class: &address.class,
        capturer: &address.capturer,
        version: address.version,
        property: &address.property,
        game_version: address.game_version,
    }
}

fn check_address<V>(address: &wire::Address<V>) -> Result<()> {
    let names = [address.component, address.class, address.capturer, address.property];
    if names.iter().any(|name| name.len() > MAX_NAME_BYTES) {
        return Err(SnapshotError::long_name());
    }
    Ok(())
}

fn read_address(address: &wire::Address<impl Copy + Into<i64>>) -> Result<Arc<Address>> {
    check_address(address)?;
    Ok(Arc::new(Address {
        component: address.component.into(),
        class: address.class.into(),
        capturer: address.capturer.into(),
        version: address.version,
        property: address.property.into(),
        game_version: address.game_version.into(),
    }))
}

fn write_object(object: &SavedObject) -> wire::Object<'_> {
    wire::Object {
        name: object.name.0,
        is_baseline: object.is_baseline,
        actor: object.actor.to_bytes(),
        source: match &object.source {
            Source::Actor => wire::Source::Actor,
            Source::ReadOnly => wire::Source::ReadOnly,
            Source::Outside => wire::Source::Outside,
            Source::File(file) => wire::Source::File { uid: file.uid, path: &file.path },
        },
        game_version: object.game_version,
        value: wire::Bytes(&object.value),
    }
}

fn read_object<V>(object: &wire::Object<V>, game_version: i64) -> SavedObject {
    SavedObject {
        game_version,
        name: ObjectName(object.name),
        is_baseline: object.is_baseline,
        actor: StableId::from_bytes(object.actor),
        source: match object.source {
            wire::Source::Actor => Source::Actor,
            wire::Source::ReadOnly => Source::ReadOnly,
            wire::Source::Outside => Source::Outside,
            wire::Source::File { uid, path } => {
                Source::File(ResourceName { uid, path: path.into() })
            }
        },
        value: object.value.0.to_vec(),
    }
}

fn read_spawn(spawn: &wire::Spawn) -> Result<Box<Spawn>> {
    check_resource_path(spawn.scene_path)?;
    Ok(Box::new(Spawn {
        scene: ResourceName { uid: spawn.scene_uid, path: spawn.scene_path.to_owned() },
        wsrf_id: spawn.wsrf_id.to_owned(),
    }))
}
