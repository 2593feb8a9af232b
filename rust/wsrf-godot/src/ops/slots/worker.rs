//! Runs tasks one after another, away from the main thread. This is the slots' only use of threads.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

type Task = Box<dyn FnOnce() + Send>;

/// Its thread starts with the first task. Dropping it waits for all tasks.
#[derive(Default)]
pub struct Worker {
    running: Option<(Sender<Task>, JoinHandle<()>)>,
}

impl Worker {
    /// Runs `task` after all earlier ones. Its result arrives at the receiver, which is
    /// disconnected instead if the task panics. Where no thread can start, it runs at once.
    pub fn run<T: Send + 'static>(
        &mut self,
        task: impl FnOnce() -> T + Send + 'static,
    ) -> Receiver<T> {
        let (sender, result) = mpsc::channel();
        let task: Task = Box::new(move || {
            if let Ok(value) = catch_unwind(AssertUnwindSafe(task)) {
                // Nobody may want the result any more.
                let _ = sender.send(value);
            }
        });
        self.running = self.running.take().or_else(start);
        match &self.running {
            Some((tasks, _)) => tasks.send(task).expect("the thread lives as long as its sender"),
            None => task(),
        }
        result
    }

    /// Returns when all tasks have ended.
    pub fn wait(&mut self) {
        if let Some((tasks, thread)) = self.running.take() {
            drop(tasks);
            thread.join().expect("each task catches its own panic");
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.wait();
    }
}

fn start() -> Option<(Sender<Task>, JoinHandle<()>)> {
    // In a browser, only the main thread can reach the files and the database.
    if cfg!(target_family = "wasm") {
        return None;
    }
    let (sender, tasks) = mpsc::channel::<Task>();
    let work = move || tasks.into_iter().for_each(|task| task());
    Some((sender, thread::Builder::new().name("WSRF saves".into()).spawn(work).ok()?))
}
