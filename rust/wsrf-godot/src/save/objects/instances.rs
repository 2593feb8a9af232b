//! Finds or makes the instance that stands for a saved object.

use super::read::{find_resource, row_at};
use super::{List, Reader, imported, names};
use crate::build::Blueprint;
use crate::engine::reflect;
use crate::save::classes::{self, ActorClasses, Class};
use crate::save::slot;
use crate::state::value::{self, Claims, ObjectRef, Value, outside};
use crate::world;
use godot::prelude::*;
use wsrf_core::StableId;
use wsrf_core::snapshot::datum::{self, Token};
use wsrf_core::snapshot::{ObjectName, SavedObject, Source};

impl Reader<'_> {
    pub(super) fn object(&mut self, name: ObjectName, like: &Value) -> Result<Value, String> {
        let row = row_at((name, self.present == List::Baseline)).or_else(|| row_at((name, false)));
        let row = row.ok_or("an object that the save does not have")?;
        self.pairing.has_objects = true;
        names::name_baseline(self.baseline, false);
        let known = match &row.source {
            Source::File(file) => {
                let resource = match find_resource(file.uid, &file.path) {
                    Ok(resource) => resource,
                    Err(cause) => return self.copy_of(&file.path, like).unwrap_or(Err(cause)),
                };
                let Some(known) = self.in_table(&row, &resource.to_variant()) else {
                    return Ok(Value::Shared(resource));
                };
                Some(known)
            }
            Source::Outside => {
                let live = outside::find(name, self.baseline.components[0].node().as_ref());
                match live.filter(|live| self.fits(&row, live)).as_ref().and_then(ObjectRef::of) {
                    Some(object) => return Ok(Value::Object(object)),
                    None => imported::with(|imported| imported.instances.get(&name).cloned()),
                }
            }
            Source::Actor | Source::ReadOnly => self.find(&row),
        };
        // One of a baseline's containers has today's types, and may have moved to another place.
        if known.as_ref().is_none_or(|known| known.row().is_none())
            && let (Value::Object(like), Some(token)) = (like, datum::tokens(&row.value).next())
        {
            slot::check_element_types(&token, &like.live())?;
        }
        let is_new = known.is_none();
        let object = known.map_or_else(|| self.make(&row, like), Ok)?;
        drop(imported::with(|imported| imported.instances.insert(name, object.clone())));
        self.take(row, &object, like, is_new);
        Ok(Value::Object(object))
    }

    /// The saved copy of a built-in resource that its file no longer has, if there is one.
    pub(super) fn copy_of(&mut self, path: &str, like: &Value) -> Option<Result<Value, String>> {
        let row = row_at((ObjectName::COPY.then(path), false))
            .filter(|row| row.source == Source::Actor)?;
        Some(self.object(row.name, like))
    }

    /// The resource of a file as an object that a load may write to, if it is one.
    fn in_table(&mut self, row: &SavedObject, live: &Variant) -> Option<ObjectRef> {
        if !self.fits(row, live) {
            return None;
        }
        let find = || ObjectRef::find(live).and_then(|it| Some((it.row()?.0, it)));
        let (table, object) = find().or_else(|| {
            // An item that was picked up may be read long before the level that it came from.
            Claims::note_resource(live, &self.baseline.components[0].node()?);
            find()
        })?;
        if table.all_holders(|_| false) {
            imported::with(|imported| imported.files.push(table));
        }
        Some(object)
    }

    fn find(&mut self, row: &SavedObject) -> Option<ObjectRef> {
        if let Some(known) = imported::with(|imported| imported.instances.get(&row.name).cloned()) {
            return Some(known);
        }
        let is_missing = || names::find(row.name).is_none_or(|(it, _)| it.row().is_none());
        if let Some(first) = (!row.name.is_numbered() && is_missing())
            .then(|| names::baseline_of(row.actor))
            .flatten()
        {
            names::name_baseline(&first.baseline, false);
            if is_missing() {
                names::name_baseline(&first.baseline, true);
            }
        }
        let is_fixed = |it: &ObjectRef| it.row().is_none() && value::is_read_only(&it.live());
        names::find(row.name)
            .map(|(it, _)| it)
            .filter(|it| !is_fixed(it) && !it.is_lost() && self.fits(row, &it.live()))
    }

    pub(super) fn fits(&mut self, row: &SavedObject, live: &Variant) -> bool {
        datum::tokens(&row.value).next().is_some_and(|token| self.is_kind_of(&token, live))
    }

    /// Whether what `token` opens can be written to `live`.
    pub(super) fn is_kind_of(&mut self, token: &Token, live: &Variant) -> bool {
        match (token, value::object(live)) {
            _ if self.keeps_saved_types && slot::has_other_types(token, live) => false,
            (Token::Array { .. }, _) => live.get_type() == VariantType::ARRAY,
            (Token::Dictionary { .. }, _) => live.get_type() == VariantType::DICTIONARY,
            (Token::Private { class, script, .. }, Some(object)) => {
                // A script that has been renamed or moved is taken to be the one that the object has.
                let is_script = match reflect::script_of(&object) {
                    None => script.is_empty(),
                    Some(own) => {
                        !script.is_empty()
                            && self
                                .classes
                                .find(script, self.baseline)
                                .is_none_or(|it| it.script == own)
                    }
                };
                is_script && object.get_class() == *class
            }
            _ => false,
        }
    }

    fn make(&mut self, row: &SavedObject, like: &Value) -> Result<ObjectRef, String> {
        let token = datum::tokens(&row.value).next().ok_or("a damaged object")?;
        let is_spare = |like: &ObjectRef| {
            // A node that is not an actor has no names for its objects.
            let is_own = like.row().is_some_and(|(it, _)| {
                self.baseline.actor.is_none() && self.baseline.objects.writes(&it, true)
            });
            (is_own || self.spare.contains(like))
                && like.name().is_none()
                && !value::is_read_only(&like.live())
        };
        let spare = if let Value::Object(like) = like {
            Some(like).filter(|it| is_spare(it)).cloned()
        } else {
            None
        };
        let object = match spare.filter(|spare| self.is_kind_of(&token, &spare.live())) {
            Some(spare) => spare,
            None => self.instantiate(&token, like, Some(row))?,
        };
        names::give(row.name, &object, Some(row.actor).filter(|_| !row.name.is_numbered()));
        Ok(object)
    }

    /// A new object or empty container of the kind that `token` opens.
    pub(super) fn instantiate(
        &mut self,
        token: &Token,
        like: &Value,
        row: Option<&SavedObject>,
    ) -> Result<ObjectRef, String> {
        let live = match *token {
            Token::Private { class, script, len } => {
                imported::with(|imported| imported.sizes.add_object(0))?;
                let found = self.class(script, like, row);
                let made = (script.is_empty() || found.is_some())
                    .then(|| classes::make(class, found.as_ref()))
                    .flatten();
                let object = made.as_ref().and_then(|made| made.try_to::<Gd<Object>>().ok());
                let unsaved = object
                    .map_or(0, |it| value::members_of(&it).len().saturating_sub(len as usize));
                imported::with(|imported| imported.sizes.add_object(unsaved))?;
                made.ok_or_else(|| format!("a {class:.64} that cannot be made again, as when its script has no class_name"))?
            }
            _ => self.empty(token, like),
        };
        ObjectRef::of_new(&live).ok_or_else(|| "a damaged object".to_owned())
    }

    pub(super) fn empty(&mut self, token: &Token, like: &Value) -> Variant {
        slot::make_empty(token, like, |name| {
            self.classes.find(name, self.baseline).map(|it| it.script)
        })
    }

    fn class(&mut self, name: &str, like: &Value, row: Option<&SavedObject>) -> Option<Class> {
        let of_like = || {
            Some(classes::name_of(&reflect::script_of(
                &like.to_variant().try_to::<Gd<Object>>().ok()?,
            )?))
        };
        let name = if name == classes::NAMELESS { of_like()? } else { name.to_owned() };
        let of_its_actor = || class_of_actor(&name, row?.actor);
        let class = (!name.is_empty())
            .then(|| self.classes.find(&name, self.baseline).or_else(of_its_actor))??;
        self.classes.add(&class.script);
        crate::actor::statics::note(&class.script);
        Some(class)
    }
}

/// The class, if the scripts of another actor name it. That actor may be one that the same load
/// has yet to spawn.
fn class_of_actor(name: &str, actor: StableId) -> Option<Class> {
    if let Some(first) = names::baseline_of(actor) {
        return ActorClasses::default().find(name, &first.baseline);
    }
    let scene = world::with(|world| {
        match &*world.records.get(world.records.find(actor)?)?.data.blueprint {
            Blueprint::File(scene) => Some(scene.clone()),
            _ => None,
        }
    })?;
    classes::find_in_scene(name, &scene)
}
