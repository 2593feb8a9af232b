// Godot evaluates this inside the engine's module, where its file system is in scope. Godot's own
// way to store user:// tells nobody how it went, so this writes the same records itself.
GodotFS.wsrf = (() => {
  // What the database has for each file that is being stored, and how many changes are under way.
  const unsettled = new Map();
  const outcomes = new Map();
  let noted = [];
  let count = 0;
  let allEnded = Promise.resolve();

  // A page may leave as soon as it hears that the game has quit, which would abort the last saves.
  // The game cannot ask how those went any more, so a failure goes to the console.
  const onExit = GodotConfig.on_exit;
  GodotConfig.on_exit = (code) => allEnded.then(() => {
    for (const failure of [...outcomes.values()].filter(Boolean)) {
      console.error(`WSRF: the browser has refused a save as the game quit (${failure}), so the file is as it was.`);
    }
    onExit?.(code);
  });

  const mountOf = (path) => GodotFS._mount_points.find((mount) => path.startsWith(`${mount}/`));
  // A file that does not exist has no record.
  const recordOf = (path) => IDBFS.loadLocalEntry(path, (_error, record) => record);

  function foldersOf(path) {
    const folder = PATH.dirname(path);
    return mountOf(folder) ? [...foldersOf(folder), folder] : [];
  }

  // One transaction changes the save and its backup, so a failure leaves both as they were.
  function commit(mount, records) {
    return new Promise((resolve, reject) => {
      const name = IDBFS.DB_STORE_NAME;
      const transaction = IDBFS.dbs[mount].transaction(name, 'readwrite', { durability: 'strict' });
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
      for (const [path, record] of records) {
        const files = transaction.objectStore(name);
        if (record) files.put(record, path);
        else files.delete(path);
      }
    });
  }

  // After the last change of a file, the game must read what the next visit would read.
  function settle(path, record, isStored) {
    const file = unsettled.get(path);
    if (isStored) file.stored = record;
    if (--file.changes > 0) return;
    unsettled.delete(path);
    if (isStored) return;
    IDBFS.removeLocalEntry(path, () => {});
    if (file.stored) IDBFS.storeLocalEntry(path, file.stored, () => {});
  }

  return {
    // Call before the files change. Returns whether the database keeps files in that place.
    note(paths) {
      noted = paths.map(PATH.normalize).map((path) => [path, recordOf(path)]);
      return noted.every(([path]) => mountOf(path));
    },

    // Stores the noted files as they are now, and returns a number to ask for the outcome with.
    store() {
      const [id, [first]] = [++count, noted[0]];
      const files = noted.splice(0).map(([path, stored]) => {
        if (!unsettled.has(path)) unsettled.set(path, { stored, changes: 0 });
        unsettled.get(path).changes++;
        return [path, recordOf(path)];
      });
      // A full database still accepts a transaction that only deletes.
      const folders = files[0][1] ? foldersOf(first).map((path) => [path, recordOf(path)]) : [];
      const end = (failure) => {
        outcomes.set(id, failure);
        files.forEach(([path, record]) => settle(path, record, !failure));
      };
      const begin = () => commit(mountOf(first), [...folders, ...files]);
      // A copy that Godot has begun goes by an older list of files, and so must not come later.
      // Otherwise nothing may delay this, since a game that quits closes the database next.
      const stored = GodotFS._syncing ? GodotOS._fs_sync_promise.then(begin) : begin();
      const ended = stored.then(() => end(''), (error) => end(error?.name || 'AbortError'));
      allEnded = allEnded.then(() => ended);
      return id;
    },

    // Nothing while it is under way. Then, once, the name of the error or an empty text.
    outcome(id) {
      const outcome = outcomes.get(id);
      outcomes.delete(id);
      return outcome;
    },
  };
})();
