//! Continues a saved game: the current scene goes, the save is imported, and its scene enters.

use super::{Turn, saving, turns, with};
use crate::engine::{self, diagnostics, name};
use crate::ops::reset::{Budget, ReportSink, Work, scheduler};
use crate::{events, save::resources};
use godot::classes::ResourceLoader;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use std::cell::RefCell;

use std::rc::Rc;
use wsrf_core::snapshot::{Head, ResourceName, Snapshot};
use wsrf_core::{Outcome, Report};

impl Load {
    /// Whether it has yet to import its save and to bring in its scene.
    pub fn is_replacing_world(&self) -> bool {
        !matches!(self.step, Step::SceneEntered)
    }
}

pub(super) struct Load {
    step: Step,
    scene: Option<Gd<PackedScene>>,
    /// The import's report, as it was last published.
    report: Rc<RefCell<Report>>,
    /// The report that the caller holds.
    sink: Box<dyn ReportSink>,
}

enum Step {
    Waiting { snapshot: Snapshot, budget: Budget, play_time: f64, import: Box<Turn> },
    Importing,
    ChangingScene,
    SceneEntered,
}

/// Keeps a copy of what the import publishes.
struct ImportSink {
    shown: Box<dyn ReportSink>,
    copy: Rc<RefCell<Report>>,
}

impl ReportSink for ImportSink {
    fn publish(&self, report: &Report) {
        self.copy.replace(report.clone());
        self.shown.publish(report);
    }

    fn object(&self) -> Variant {
        self.shown.object()
    }
}

/// Begins the load, whose turn has come. `import_sink` is the report for `snapshot_imported`, which
/// comes before the scene has entered.
pub fn continue_game(
    (mut snapshot, head): (Snapshot, Head),
    scene: Option<Gd<PackedScene>>,
    budget: Budget,
    mut turn: Turn,
    import_sink: Box<dyn ReportSink>,
) {
    if scene.is_none() {
        turn.report.warnings.push(diagnostics::message(
            "the save names no scene, so the current one stays. Change the scene yourself",
        ));
    }
    // What an import covers and the save does not mention is forgotten, as in a new game.
    snapshot.covers_resettable = true;
    turn.report.is_pending = true;
    turn.sink.publish(&turn.report);
    let report = Rc::new(RefCell::new(turn.report.clone()));
    let sink = std::mem::replace(
        &mut turn.sink,
        Box::new(ImportSink { shown: import_sink, copy: report.clone() }),
    );
    let step =
        Step::Waiting { snapshot, budget, play_time: head.play_time, import: Box::new(turn) };
    with(|slots| slots.load = Some(Load { step, scene, report, sink }));
    // The caller may be a node of the current scene, which cannot be freed under it.
    events::schedule_flush();
}

/// The scene that a save names, or why it cannot be continued.
pub fn shipped_scene(name: &ResourceName) -> Result<Gd<PackedScene>, String> {
    let path = resources::resolve(name.uid, &name.path).map_err(|error| error.to_string())?;
    let mut loader = ResourceLoader::singleton();
    // Loading a resource of another type could already run its script.
    let is_scene = loader.exists_ex(&path).type_hint("PackedScene").done();
    let scene = is_scene.then(|| loader.load(&path)).flatten();
    let scene = scene.and_then(|scene| scene.try_cast::<PackedScene>().ok());
    scene.filter(|scene| scene.can_instantiate()).ok_or_else(|| {
        format!(
            "its scene \"{path}\" is not a scene that this game ships. \
             Use load_from_file(), and choose a scene yourself"
        )
    })
}

pub(super) fn advance() {
    let step =
        || if with(|slots| slots.load.is_some()) { take_step() } else { turns::start_next() };
    while turns::must_wait_for_turn() && !scheduler::must_wait(true) && step() {}
}

/// Returns false if the load has to wait.
fn take_step() -> bool {
    let first = with(|slots| {
        let load = slots.load.as_mut()?;
        let next = match load.step {
            Step::Waiting { .. } => Step::Importing,
            Step::Importing if load.report.borrow().is_pending => return None,
            Step::Importing if load.scene.is_some() => Step::ChangingScene,
            Step::Importing | Step::SceneEntered => Step::SceneEntered,
            Step::ChangingScene => return None,
        };
        Some((std::mem::replace(&mut load.step, next), load.scene.clone(), load.report.clone()))
    });
    let (Some((step, scene, report)), Some(mut tree)) = (first, engine::tree()) else {
        return false;
    };
    match (step, scene) {
        (Step::Waiting { snapshot, budget, play_time, import }, scene) => {
            saving::take_those_before(import.ticket);
            // The old scene goes first, so that nothing it does as it leaves reaches the loaded game.
            if let Some(old) = tree.get_current_scene().filter(|_| scene.is_some()) {
                crate::actor::lifecycle::moving::rescue_globals(&old);
                tree.unload_current_scene();
            }
            tree.set_pause(false);
            import.submit(Work::Import(snapshot), budget, Some(play_time));
        }
        (Step::Importing, Some(scene)) => change_scene(&mut tree, &scene, &report),
        (Step::SceneEntered, _) => complete(),
        _ => {}
    }
    true
}

fn change_scene(tree: &mut Gd<SceneTree>, scene: &Gd<PackedScene>, report: &Rc<RefCell<Report>>) {
    if tree.change_scene_to_packed(scene) == godot::global::Error::OK {
        scheduler::collect_returns(Some(report.clone()));
        let listener = Callable::from_fn("WSRF", |_| note_scene_entered());
        tree.connect_flags(name!("scene_changed"), &listener, ConnectFlags::ONE_SHOT);
        return;
    }
    let error = diagnostics::message(format!(
        "the save is loaded, but its scene \"{}\" cannot be instantiated. Fix the errors before this one",
        scene.get_path()
    ));
    diagnostics::error(&error);
    report.borrow_mut().add(Outcome::Failed);
    report.borrow_mut().errors.push(error);
    note_scene_entered();
}

/// The scene gets its state in the flush, and the load completes right after that.
fn note_scene_entered() {
    with(|slots| slots.load.as_mut().map(|load| load.step = Step::SceneEntered));
    events::schedule_flush();
}

fn complete() {
    scheduler::collect_returns(None);
    if crate::actor::implicit::is_on() {
        engine::navigation::complete_maps();
    }
    crate::save::moment::resume();
    if let Some(Load { report, sink, .. }) = with(|slots| slots.load.take()) {
        sink.publish(&report.borrow());
        let object = sink.object();
        engine::call(
            &object.to::<Gd<Object>>(),
            name!("emit_signal"),
            &["completed".to_variant(), object.clone()],
        );
    }
}
