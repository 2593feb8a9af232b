//! The records that wait for the end of the frame.

use wsrf_core::Key;

#[derive(Default)]
pub struct Arrivals {
    /// Their nodes have entered, and wait for a baseline or for their state.
    entered: Vec<Key>,
    /// They have lost their nodes through no death of their own, and should get new ones.
    recalled: Vec<Key>,
    /// Baselines to complete once their nodes have had a frame, each with when they were taken.
    late_reads: Vec<(Key, Frames)>,
    /// Counts the groups of baselines that were taken together.
    batch: u64,
    /// The actors that have respawned in this frame, or been accepted before their deferred set-up.
    /// That may still spawn others.
    respawned: Vec<Key>,
}

/// The engine's counts of frames.
#[derive(Clone, Copy)]
pub struct Frames {
    pub process: u64,
    pub physics: u64,
}

impl Arrivals {
    pub fn add(&mut self, key: Key) {
        self.entered.push(key);
    }

    /// In the order in which they entered.
    pub fn entered(&self) -> &[Key] {
        &self.entered
    }

    /// Takes all that have entered, as a new batch.
    pub fn take_batch(&mut self) -> Vec<Key> {
        self.start_batch();
        std::mem::take(&mut self.entered)
    }

    /// Takes those from position `start` on that `is_wanted` accepts.
    pub fn take_from(&mut self, start: usize, is_wanted: impl Fn(Key) -> bool) -> Vec<Key> {
        let start = start.min(self.entered.len());
        self.entered.extract_if(start.., |key| is_wanted(*key)).collect()
    }

    pub fn start_batch(&mut self) {
        self.batch += 1;
    }

    pub fn batch(&self) -> u64 {
        self.batch
    }

    pub fn note_respawn(&mut self, key: Key) {
        self.respawned.push(key);
    }

    pub fn respawned(&self) -> &[Key] {
        &self.respawned
    }

    /// What is spawned from now on belongs to no first wave.
    pub fn end_first_waves(&mut self) {
        self.respawned.clear();
    }

    pub fn recall(&mut self, key: Key) {
        self.recalled.push(key);
    }

    pub fn take_recalled(&mut self) -> Vec<Key> {
        std::mem::take(&mut self.recalled)
    }

    pub fn add_late_read(&mut self, key: Key, now: Frames) {
        self.late_reads.push((key, now));
    }

    /// `now` gives the frame and whether the tree is paused. It is asked only if there is any late
    /// read, since this runs in every frame.
    pub fn take_late_reads(&mut self, now: impl FnOnce() -> (Frames, bool)) -> Vec<Key> {
        let Some((now, is_paused)) = (!self.late_reads.is_empty()).then(now) else {
            return Vec::new();
        };
        // The nodes have their first frame only after the pause.
        self.late_reads.iter_mut().filter(|_| is_paused).for_each(|(_, taken)| *taken = now);
        let due = self
            .late_reads
            .iter()
            .filter(|(_, taken)| taken.process < now.process)
            .map(|(key, _)| *key)
            .collect();
        // A node may have entered after its turn in that frame, or may run only with physics.
        self.late_reads
            .retain(|(_, taken)| now.process < taken.process + 2 || now.physics == taken.physics);
        due
    }
}
